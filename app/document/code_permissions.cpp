#include "document/code_permissions.h"
#include "user_code/gallery.h"
#include <QCryptographicHash>

namespace kernelcam {

namespace {

void keepAsNewest(std::vector<std::string>& list, const std::string& entry, std::size_t most)
{
    std::erase(list, entry);
    list.push_back(entry);
    if (list.size() > most)
        list.erase(list.begin());
}

} // namespace

std::string digestOf(const std::string& text)
{
    // Saved state is UTF-8, so a byte in another encoding comes back from it replaced.
    return QCryptographicHash::hash(QString::fromStdString(text).toUtf8(), QCryptographicHash::Sha256)
        .toBase64()
        .toStdString();
}

CodePermissions::CodePermissions(StateStore& store, bool allowsAll) : store_(store)
{
    if (allowsAll)
        trust_->allowAll();
}

bool CodePermissions::allows(const std::string& text) const
{
    return AllowedProgram::admit(text, trust_.get()) || contains(store_.state().code.trusted, digestOf(text));
}

void CodePermissions::allow(const std::string& text)
{
    trust_->allow(text);
    store_.change([&](SavedState& state) { keepAsNewest(state.code.trusted, digestOf(text), 1000); });
}

bool CodePermissions::recall(const Chain& chain)
{
    bool hasRecalled = false;
    for (const Step& step : chain.steps()) {
        if (step.filter->code != nullptr && !AllowedProgram::admit(step.code(), trust_.get()) &&
            allows(step.code())) {
            allow(step.code());
            hasRecalled = true;
        }
    }
    return hasRecalled;
}

bool CodePermissions::isUsersFile(const std::string& path) const
{
    return std::ranges::any_of(store_.state().code.files, [&](const std::string& file) {
        return Path(file).lexically_normal() == Path(path).lexically_normal();
    });
}

void CodePermissions::noteUsersFile(const std::string& path)
{
    if (!path.empty() && !path.starts_with(galleryPrefix))
        store_.change([&](SavedState& state) { keepAsNewest(state.code.files, path, 100); });
}

} // namespace kernelcam
