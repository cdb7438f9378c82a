#pragma once

#include <QSyntaxHighlighter>

namespace kernelcam {

// Colours CUDA code. What belongs to CUDA and not to C++ stands out most, since that is what is being learnt.
class Highlighter final : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString& text) override;
};

} // namespace kernelcam
