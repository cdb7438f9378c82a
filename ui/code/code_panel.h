#pragma once

#include "studio/studio.h"
#include <QWidget>

class QLabel;
class QMenu;
class QPushButton;

namespace kernelcam {

class CodeEditor;
class List;

// Holds the editor beside the pictures, the ways to open and save a kernel, and the kernel's errors and
// figures.
class CodePanel final : public QWidget {
public:
    CodePanel(Studio& studio, QWidget& window);

    bool isWanted() const;
    void showResult(const SharedResult& result);

private:
    QWidget* makeBar();
    QMenu* makeFileMenu();
    void refresh();
    void refreshLists();
    void showState();
    void askForFile(const QString& title, bool saves, const QString& suggestion,
                    const std::function<void(const std::string&)>& use);
    void save(bool asks);
    void exportProject();

    Studio& studio_;
    CodeSession& session_;
    CodeEditor* editor_;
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
    bool isShowing_ = false;
};

} // namespace kernelcam
