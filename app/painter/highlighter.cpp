#include "painter/highlighter.h"
#include "painter/look.h"
#include <QRegularExpression>

namespace kernelcam {

void Highlighter::highlightBlock(const QString& text)
{
    // The first group that matches chooses the colour.
    static const QRegularExpression pieces(
        R"((//\s*(?:slider|block)\s*:.*)|(//.*|/\*.*?\*/)|(/\*.*)|("(?:\\.|[^"])*"|\b\d[\w.]*))"
        R"(|(\b(?:__\w+|threadIdx|blockIdx|blockDim|gridDim|atomic\w+)\b))"
        R"(|(^\s*#\s*\w+|\b(?:auto|bool|break|case|const|constexpr|continue|default|do|else|false|for|if|inline)"
        R"(|return|signed|static|struct|switch|template|true|typename|unsigned|using|void|while)"
        R"(|(?:u?(?:char|short|int|long)|float|double)[1-4]?)\b))");
    constexpr std::array<QColor, 6> inks{colours::caution,      colours::muted,  colours::muted,
                                         QColor(240, 168, 132), colours::accent, QColor(138, 180, 255)};
    constexpr int openComment = 3;

    qsizetype start = 0;
    setCurrentBlockState(0);
    if (previousBlockState() == openComment) {
        const qsizetype end = text.indexOf("*/");
        start = end < 0 ? text.size() : end + 2;
        setFormat(0, static_cast<int>(start), colours::muted);
        setCurrentBlockState(end < 0 ? openComment : 0);
    }
    for (const QRegularExpressionMatch& match : pieces.globalMatch(text, start)) {
        const int group = match.lastCapturedIndex();
        setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
                  inks.at(group - 1));
        if (group == openComment)
            setCurrentBlockState(openComment);
    }
}

} // namespace kernelcam
