#include "stage/banner.h"

#include "look/widgets.h"

#include <QDesktopServices>
#include <QHBoxLayout>
#include <QPushButton>
#include <QStyle>
#include <QUrl>

namespace kernelcam {

Banner::Banner(const char* name)
    : text_(makeLabel()), button_(new QPushButton),
      close_(makeButton(makeAction(*this, "dismiss", "Dismiss", {}, [this] { hide(); }),
                        makeIcon(Icon::Close, colours::muted)))
{
    setObjectName("banner");
    setAccessibleName(name);
    text_->setObjectName(name);
    text_->setWordWrap(true);
    button_->setObjectName("link");
    button_->setCursor(Qt::PointingHandCursor);
    button_->setFocusPolicy(Qt::TabFocus);
    connect(button_, &QPushButton::clicked, this, [this] { action_(); });
    expiry_.setSingleShot(true);
    connect(&expiry_, &QTimer::timeout, this, &QWidget::hide);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(14, 6, 8, 6);
    text_->setMinimumHeight(28);
    row->addWidget(text_, 1);
    row->addWidget(button_);
    row->addWidget(close_);
    close_->hide();
    hide();
}

void Banner::showState(const QString& text, bool isTrouble, const QString& caption,
                       std::function<void()> action)
{
    action_ = std::move(action);
    text_->setText(text);
    button_->setText(caption);
    button_->setVisible(!caption.isEmpty());
    if (property("trouble").toBool() != isTrouble) {
        setProperty("trouble", isTrouble);
        style()->polish(this);
    }
    show();
}

void Banner::placeAtBottom()
{
    const QSize room = parentWidget()->size();
    const int height = std::min(heightForWidth(room.width()), room.height() / 2);
    setGeometry(0, room.height() - height, room.width(), height);
    raise();
}

void Banner::showNotice(const Notice& notice)
{
    const QUrl url =
        QUrl::fromLocalFile(qt(notice.link.empty() ? "" : std::filesystem::absolute(notice.link).string()));
    showState(qt(notice.text), notice.isTrouble, literalCaption(notice.link.filename().string()),
              [url] { QDesktopServices::openUrl(url); });
    button_->setToolTip(literalTip(url.toLocalFile()));
    close_->show();
    layout()->setContentsMargins(14, 1, 8, 1);
    placeAtBottom();
    expiry_.stop();
    if (!notice.isTrouble)
        expiry_.start(std::chrono::seconds(12));
}

} // namespace kernelcam
