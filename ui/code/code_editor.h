#pragma once

#include "filters/code/kernel_file.h"
#include <QPlainTextEdit>
#include <functional>

namespace kernelcam {

// This is a text editor with line numbers, indenting, and marks at the lines that have errors.
class CodeEditor final : public QPlainTextEdit {
public:
    CodeEditor();

    // If the text differs, it is replaced as one step that can be undone, unless `startsAfresh`.
    void showText(const QString& text, bool startsAfresh);
    void showErrors(const Diagnostics& errors);
    void setFontSize(int pixels);
    void goToLine(int line);

    std::function<void()> onSave = [] {};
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
    const Diagnostic* errorAt(const QTextBlock& block) const;

    QWidget* gutter_;
    Diagnostics errors_;
};

} // namespace kernelcam
