#include "finding/search_box.h"

#include "filters/registry.h"
#include "look/widgets.h"
#include "panel/preset_bar.h"
#include "studio/preset_catalogue.h"

#include <QDialog>
#include <QKeyEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QPointer>
#include <QPushButton>
#include <QVBoxLayout>

namespace kernelcam {
namespace {

struct Findable {
    QString title;
    QString detail;
    std::function<void()> use;
};

void addCommands(const QWidget& window, std::vector<Findable>& all)
{
    for (QAction* action : window.findChildren<QAction*>()) {
        if (!action->property("action").isValid() || !action->isEnabled() || action->text().isEmpty())
            continue;
        all.push_back({action->text().section('\t', 0, 0),
                       action->shortcut().toString(QKeySequence::NativeText), [action, &window] {
                           if (action->menu() != nullptr)
                               action->menu()->popup(
                                   window.mapToGlobal(QPoint(window.width() / 3, window.height() / 8)));
                           else
                               action->trigger();
                       }});
    }
    for (QPushButton* button : window.findChildren<QPushButton*>()) {
        if (button->isVisible() && button->isEnabled())
            all.push_back({button->accessibleName().isEmpty() ? button->text() : button->accessibleName(),
                           {},
                           [alive = QPointer(button)] {
                               if (alive)
                                   alive->click();
                           }});
    }
}

std::vector<Findable> everything(const QWidget& window, ChainEditor& editor, PresetBar& presets)
{
    std::vector<Findable> all;
    addCommands(window, all);
    for (const ListedPreset& preset : listPresets())
        all.push_back({"Preset: " + qt(preset.name), qt(preset.summary),
                       [&presets, name = preset.name] { presets.openJob(name); }});
    for (const Filter& filter : allFilters()) {
        if (!filter.readsFrame())
            all.push_back({"Add a step: " + qt(filter.title), qt(filter.help) + " (" + qt(filter.name) + ")",
                           [&editor, &filter] { editor.addStep(filter); }});
    }
    return all;
}

class SearchBox final : public QDialog {
public:
    SearchBox(QWidget& window, std::vector<Findable> all)
        : QDialog(&window), all_(std::move(all)), words_(new QLineEdit), found_(new QListWidget)
    {
        setWindowTitle("Search");
        setAttribute(Qt::WA_DeleteOnClose);
        words_->setObjectName("searchWords");
        words_->setPlaceholderText("A command, a filter or a preset");
        words_->setAccessibleName(words_->placeholderText());
        found_->setObjectName("found");
        found_->setAccessibleName("What was found");
        found_->setFocusPolicy(Qt::NoFocus);
        found_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        auto* column = new QVBoxLayout(this);
        column->addWidget(words_);
        column->addWidget(found_);
        resize(QSize(100 * fontMetrics().averageCharWidth(), 24 * fontMetrics().height())
                   .boundedTo(window.size()));
        connect(words_, &QLineEdit::textChanged, this, [this] { refresh(); });
        connect(words_, &QLineEdit::returnPressed, this, [this] { use(); });
        connect(found_, &QListWidget::itemClicked, this, [this] { use(); });
        refresh();
    }

protected:
    void keyPressEvent(QKeyEvent* event) override
    {
        const int step = event->key() == Qt::Key_Down ? 1 : event->key() == Qt::Key_Up ? -1 : 0;
        if (step != 0 && found_->count() > 0)
            found_->setCurrentRow((found_->currentRow() + step + found_->count()) % found_->count());
        else
            QDialog::keyPressEvent(event);
    }

private:
    // Whatever has all the words in its title comes before what has some of them only in its detail.
    void refresh()
    {
        const QStringList words = words_->text().split(' ', Qt::SkipEmptyParts);
        const auto hasAll = [&](const QString& text) {
            return std::ranges::all_of(
                words, [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
        };
        found_->clear();
        shown_.clear();
        for (const bool inTitle : {true, false}) {
            for (const Findable& each : all_) {
                if (hasAll(each.title) == inTitle && hasAll(each.title + ' ' + each.detail)) {
                    shown_.push_back(&each);
                    found_->addItem(each.detail.isEmpty() ? each.title
                                                          : each.title + "   ·   " + each.detail);
                }
            }
        }
        found_->setCurrentRow(0);
    }

    void use()
    {
        if (found_->currentRow() >= 0 && isVisible() && close())
            shown_.at(found_->currentRow())->use();
    }

    std::vector<Findable> all_;
    std::vector<const Findable*> shown_;
    QLineEdit* words_;
    QListWidget* found_;
};

} // namespace

void showSearchBox(QWidget& window, ChainEditor& editor, PresetBar& presets)
{
    (new SearchBox(window, everything(window, editor, presets)))->open();
}

} // namespace kernelcam
