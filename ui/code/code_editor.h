#pragma once

#include "display/stage_state.h"
#include <QPlainTextEdit>
#include <QTextBlock>
#include <functional>

namespace kernelcam {

// This is a text editor with line numbers, indenting, matching brackets, and a remark beside any line.
class CodeEditor final : public QPlainTextEdit {
public:
    CodeEditor();

    // If the text differs, it is replaced as one step that can be undone, unless `startsAfresh`.
    void showText(const QString& text, bool startsAfresh);
    void showRemarks(std::vector<CodeViewport::Remark> remarks); // A line shows its first.
    CodeViewport shownPart() const;
    void setFontSize(int pixels);
    void goToLine(int line);

    std::function<void()> onSave = [] {};
    std::function<void()> onFind = [] {};
    std::function<void()> onViewChange = [] {};
    std::function<void(int steps)> onZoom = [](int) {};

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void placeGutter();
    void paintGutter();
    void shiftLines(bool inwards);
    void toggleComments();
    std::vector<QTextBlock> chosenLines() const;
    void paintMatchingBrackets(QPainter& painter) const;
    const CodeViewport::Remark* remarkAt(const QTextBlock& block) const;

    QWidget* gutter_;
    std::vector<CodeViewport::Remark> remarks_;
};

} // namespace kernelcam
