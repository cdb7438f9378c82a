#pragma once

#include "chain/chain.h"
#include "core/pictures.h"
#include <filesystem>

namespace kernelcam {

// Decodes the images that steps name, such as a match step's reference, and again whenever a file has
// changed.
class PictureFiles {
public:
    // Adds the pictures that the chain names, unless they are there already. A picture that cannot be read is
    // added with the reason.
    void addTo(Pictures& pictures, const Chain& chain);

private:
    struct Decoded {
        std::filesystem::file_time_type written;
        SharedPicture picture;
    };

    SharedPicture pictureNamed(const std::string& name);

    std::map<std::string, Decoded> decoded_;
};

// Keeps a part of the picture as an image file in the user's folder of references, and gives its path.
std::filesystem::path saveReference(const ImageView& picture, Rect part);

} // namespace kernelcam
