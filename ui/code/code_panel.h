#pragma once

#include "studio/studio.h"
#include <QWidget>

class QLabel;
class QMenu;
class QPlainTextEdit;
class QPushButton;

namespace kernelcam {

class CodeEditor;
class FindBar;
class List;
class ReadingLabel;

// Holds the editor beside the pictures, the ways to open and save a kernel, and the kernel's errors and
// figures.
class CodePanel final : public QWidget {
public:
    CodePanel(Studio& studio, QWidget& window);

    bool isWanted() const;
    void showResult(const SharedResult& result);
    // For an audience, the text grows with the screen, and the controls are put away.
    void setPresenting(bool isPresenting);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QWidget* makeBar();
    QMenu* makeFileMenu();
    void refresh();
    void refreshLists();
    void showState();
    void sizeText();
    void tellStage();
    Diagnostics troubles() const;
    void askForFile(const QString& title, bool saves, const QString& suggestion,
                    const std::function<void(const std::string&)>& use);
    void save(bool asks);
    void exportProject();

    Studio& studio_;
    CodeSession& session_;
    CodeEditor* editor_;
    FindBar* findBar_;
    ReadingLabel* reading_;
    QPlainTextEdit* printed_;
    List* steps_;
    List* check_;
    QLabel* name_;
    QLabel* state_;
    QLabel* figures_;
    QPushButton* consent_;
    Notifier refresher_; // Numbers that changed at the camera's rate could not be read.
    SharedResult latest_;
    std::string shownStep_;
    std::string
        shownText_; // The editor gives some characters back changed, so its own text cannot be compared.
    QWidget* bar_ = nullptr;
    bool isShowing_ = false;
    bool isPresenting_ = false;
};

} // namespace kernelcam
