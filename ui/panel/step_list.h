#pragma once

#include "panel/step_section.h"

class QPushButton;

namespace kernelcam {

// Lists the steps behind the views on screen, in the order in which they run, with the way to add another.
class StepList final : public QWidget {
public:
    // `reveal` is asked to scroll a new step into sight.
    StepList(Studio& studio, QWidget& window, std::function<void(QWidget*)> reveal);

private:
    QPushButton* makeAddButton(QWidget& window);
    void add(const Filter& filter);
    void refresh();
    void paste();

    Studio& studio_;
    std::function<void(QWidget*)> reveal_;
    std::map<std::string, StepSection*> sections_; // Each is kept for as long as its step is in the chain.
    std::vector<StepSection*> listed_;
};

} // namespace kernelcam
