#pragma once

namespace kernelcam {

// From now on SIGINT, SIGTERM and SIGHUP only set a flag, so that files can be finished; and a
// closed socket or a file-size limit gives an error rather than killing the program.
void catchSignals();

bool interrupted();

// Returns a descriptor for an event loop. It becomes readable when interrupted() becomes true.
int interruptDescriptor();

} // namespace kernelcam
