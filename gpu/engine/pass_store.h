#pragma once

#include "core/plan.h"
#include "engine/request.h"

#include <list>
#include <map>

namespace kernelcam {

// Holds the passes of one engine, each under its step. A pass lives for as long as plans use it. A pass that
// keeps a model also outlives the frames that do not need it, until its step is removed or restarted, or a
// frame is Continuity::Fresh.
class PassStore {
public:
    // `factory` picks the engine's own kind of pass.
    explicit PassStore(PassFactory PassInfo::* factory) : factory_(factory) {}

    // Gives the pass for each node of the plan. `stream` is the one on which a model is copied.
    std::vector<Pass*> passesFor(const Plan& plan, const Request& request, CUstream_st* stream);

    // Frees the models that the last plan did not use, and says whether there were any.
    bool freeIdleModels();

    // Lets a step that was refused try again, if freeing the idle models makes any room.
    void makeRoomFor(std::string_view step);

    // Holds what the passes of the first chain hand on to another engine's: see Pass::bequest().
    using Bequests = std::map<std::pair<std::string, const PassInfo*>, std::shared_ptr<void>>;
    Bequests bequests();
    void inherit(Bequests bequests) { inherited_ = std::move(bequests); }

private:
    struct Entry {
        std::string step;
        const PassInfo* info;
        bool isPinned;

        // What a pass remembers is of no use once either of these has changed.
        const View* readsView;
        Settings frameSettings;

        Geometry geometry;
        std::unique_ptr<Pass> pass;
        bool isInUse = true;
    };

    Entry* find(const Plan::Node& node, bool isPinned, const Settings& frameSettings);
    void followRenaming(const Chain& chain);
    bool isWorthKeeping(const Entry& idle, const Plan& plan, const Request& request) const;

    PassFactory PassInfo::* factory_;
    std::list<Entry> entries_;
    Bequests inherited_;
    Chain chain_;
};

} // namespace kernelcam
