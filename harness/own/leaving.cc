#include "harness/own/leaving.h"

#include <exception>
#include <string>

namespace {
struct Leaving {};
} // namespace

error call_variant(coalesce_variant *function, coalesce_trial *trial) {
    static std::string message;
    try {
        function(trial);
        return {};
    } catch (const Leaving &) {
        return {};
    } catch (const std::exception &exception) {
        message = std::string("it threw an exception: ") + exception.what();
    } catch (...) {
        message = "it threw an exception";
    }
    return {message.c_str()};
}

void leave_variant() {
    throw Leaving{};
}
