#pragma once

#include <QWidget>

class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace kernelcam {

// Finds and replaces text in an editor. It is hidden until it is opened.
class FindBar final : public QWidget {
public:
    explicit FindBar(QPlainTextEdit& editor);

    void open();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    bool findNext(bool backwards);
    void replaceOne();
    void replaceAll();

    QPlainTextEdit& editor_;
    QLineEdit* wanted_;
    QLineEdit* replacement_;
    QLabel* outcome_;
};

} // namespace kernelcam
