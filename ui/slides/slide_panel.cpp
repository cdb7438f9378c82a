#include "slides/slide_panel.h"
#include "look/widgets.h"
#include "menus/actions.h"
#include "menus/draft_menu.h"
#include <QBoxLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QSpinBox>
#include <QStandardPaths>

namespace kernelcam {

namespace {

constexpr const char* showFilter = "Shows (*.toml)";

QString placeOfShow(const SlideDeck& deck)
{
    return deck.file().empty() ? QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation)
                               : qt(deck.file().string());
}

} // namespace

SlidePanel::SlidePanel(SlideShow& show, Exercises& exercises, ViewGrid& pictures, QWidget& window)
    : show_(show), exercises_(exercises), pictures_(pictures), list_(new QListWidget),
      caption_(new QLineEdit), text_(makeWordsBox("slideText", "Text on the stage", &Slide::text)),
      notes_(makeWordsBox("slideNotes", "Notes, which only you see", &Slide::notes)), seconds_(new QSpinBox)
{
    addCommands(window);
    list_->setObjectName("slides");
    list_->setAccessibleName("Slides");
    list_->setFocusPolicy(Qt::TabFocus);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    caption_->setObjectName("slideCaption");
    caption_->setAccessibleName("The slide's caption");
    caption_->setPlaceholderText("Caption");
    seconds_->setObjectName("slideSeconds");
    seconds_->setAccessibleName("The slide's time");
    seconds_->setToolTip("How long the slide stays. If the last one has a time, the show loops.");
    seconds_->setRange(0, 86400);
    seconds_->setSpecialValueText("Until a key");
    seconds_->setSuffix(" s");
    seconds_->setKeyboardTracking(false);
    seconds_->setButtonSymbols(QAbstractSpinBox::NoButtons);

    auto* row = new QHBoxLayout;
    row->setSpacing(0);
    row->addWidget(seconds_, 1);
    for (const auto& [action, icon] : {std::pair{Action::SlideUp, Icon::Up},
                                       {Action::SlideDown, Icon::Down},
                                       {Action::UpdateSlide, Icon::Reset},
                                       {Action::RemoveSlide, Icon::Close}})
        row->addWidget(makeButton(actionOf(window, action), makeIcon(icon)));
    auto& column = static_cast<QVBoxLayout&>(makeColumn(*this));
    column.addWidget(makeLabel("Slides", "stepTitle"));
    column.addWidget(list_);
    column.addWidget(caption_);
    column.addWidget(text_);
    column.addWidget(notes_);
    column.addLayout(row);
    column.addSpacing(8);

    connect(list_, &QListWidget::itemClicked, this, [this] { show_.goTo(list_->currentRow()); });
    connect(list_, &QListWidget::itemActivated, this, [this] { show_.goTo(list_->currentRow()); });
    connect(caption_, &QLineEdit::textEdited, this, [this](const QString& typed) {
        if (show_.current() >= 0)
            show_.setCaption(typed.trimmed().toStdString());
    });
    connect(caption_, &QLineEdit::returnPressed, this, [this] { pictures_.setFocus(); });
    connect(seconds_, &QSpinBox::valueChanged, this, [this](int seconds) {
        show_.deck().edit(show_.current(), [seconds](Slide& slide) { slide.seconds = seconds; });
    });
    connect(&exercises, &Exercises::passed, this, &SlidePanel::refresh);
    follow(show_, &SlideShow::changed, *this, [this] { refresh(); });
}

QPlainTextEdit* SlidePanel::makeWordsBox(const char* name, const QString& hint, std::string Slide::* part)
{
    auto* box = new QPlainTextEdit;
    box->setObjectName(name);
    box->setAccessibleName(hint);
    box->setPlaceholderText(hint);
    box->setTabChangesFocus(true);
    connect(box, &QPlainTextEdit::textChanged, this, [this, box, part] {
        if (show_.current() >= 0)
            show_.setWords(part, box->toPlainText().trimmed().toStdString());
    });
    return box;
}

void SlidePanel::addCommands(QWidget& window)
{
    // The result is the frame that is kept if the picture is frozen.
    const auto withShown = [this](void (SlideShow::*keep)(const Result&)) {
        return [this, keep] {
            if (const SharedResult result = pictures_.shown().result)
                (show_.*keep)(*result);
        };
    };
    // Whatever is typed next is the caption, and must not set off the window's keys.
    makeAction(window, Action::AddSlide, [this, add = withShown(&SlideShow::add)] {
        add();
        if (caption_->isVisible())
            caption_->setFocus();
    });
    makeAction(window, Action::Learn, [this] { show_.open("learn"); });
    makeAction(window, Action::OpenShow, [this, &window] {
        askForFile(window, "Open a show", placeOfShow(show_.deck()), showFilter, false,
                   [this](const std::string& file) { show_.open(file); });
    });
    makeMenu(window, Action::UnsavedSlides, [this](QMenu& drafts) {
        listDrafts(drafts, show_.deck().drafts(), [this](const Path& draft) { show_.open(draft); });
    });
    makeAction(window, Action::Tour, [this] { show_.open("tour"); });
    makeAction(window, Action::Booth, [this] { show_.open("booth"); });
    needingSlides_ = {makeAction(window, Action::NextSlide, [this] { show_.next(); }),
                      makeAction(window, Action::PreviousSlide, [this] { show_.previous(); }),
                      makeAction(window, Action::SaveShow,
                                 [this, &window] {
                                     askForFile(
                                         window, "Save the show", placeOfShow(show_.deck()), showFilter, true,
                                         [this](const std::string& file) { show_.deck().saveAs(file); });
                                 }),
                      makeAction(window, Action::CloseShow, [this] { show_.close(); })};
    needingCurrent_ = {makeAction(window, Action::SlideUp, [this] { show_.move(show_.current() - 1); }),
                       makeAction(window, Action::SlideDown, [this] { show_.move(show_.current() + 1); }),
                       makeAction(window, Action::UpdateSlide, withShown(&SlideShow::update)),
                       makeAction(window, Action::RemoveSlide, [this, &window] {
                           askToConfirm(window, "Remove this slide?", "Remove", [this] { show_.remove(); });
                       })};
}

void SlidePanel::refresh()
{
    const SlideDeck& deck = show_.deck();
    const int current = show_.current();
    list_->clear();
    for (const Slide& slide : deck.slides()) {
        QStringList views;
        for (const std::string& view : slide.views.value_or(Views()))
            views << qt(view);
        const QString caption = qt(slide.caption.value_or("")).simplified();
        list_->addItem(QString("%1  ").arg(list_->count() + 1) +
                       (exercises_.hasPassed(list_->count()) ? "✓ " : "") +
                       (caption.isEmpty() ? views.join(", ") : caption));
    }
    list_->setFixedHeight(std::min(deck.count(), 6) * std::max(list_->sizeHintForRow(0), 0) + 2);
    list_->setCurrentRow(current);
    const QSignalBlocker quiet(seconds_);
    seconds_->setValue(current < 0 ? 0 : qRound(deck.slides()[current].seconds));
    // While a caption is being typed, the box has it already, and its cursor must stay.
    if (const QString caption = current < 0 ? "" : qt(deck.whole(current).caption.value_or(""));
        caption != caption_->text().trimmed()) {
        caption_->setText(caption);
        caption_->setCursorPosition(0);
    }
    for (const auto& [box, part] : {std::pair{text_, &Slide::text}, {notes_, &Slide::notes}}) {
        const QSignalBlocker silent(box);
        const QString words = current < 0 ? "" : qt(deck.slides()[current].*part);
        if (words != box->toPlainText().trimmed())
            box->setPlainText(words);
        box->setFixedHeight(box->fontMetrics().lineSpacing() * (words.isEmpty() ? 1 : 4) + 12);
        box->setEnabled(current >= 0);
    }
    seconds_->setEnabled(current >= 0);
    caption_->setEnabled(current >= 0);
    for (QAction* action : needingSlides_)
        action->setEnabled(deck.count() > 0);
    for (QAction* action : needingCurrent_)
        action->setEnabled(current >= 0);
    setHidden(deck.count() == 0);
}

} // namespace kernelcam
