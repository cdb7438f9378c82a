#pragma once

#include "document/code_session.h"

#include <QLabel>

namespace kernelcam {

// Shows what each of a kernel's arguments is taken to mean. A click on one offers the other meanings.
class ReadingLabel final : public QLabel {
public:
    explicit ReadingLabel(CodeSession& session);

    void refresh();

private:
    void offerMeanings(const QString& link);

    CodeSession& session_;
};

} // namespace kernelcam
