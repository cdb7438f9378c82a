% KERNELCAM  Kernelcam's filters, on an NVIDIA GPU or on the CPU.
%
%   ENGINE = kernelcam('create')            or with 'auto', 'cuda' or 'cpu'
%   kernelcam('add', ENGINE, NAME, FILTER)  a step that reads the last one, or a view that is named after FILTER
%   kernelcam('remove', ENGINE, NAME)
%   kernelcam('set', ENGINE, KEY, VALUE)    a number, a logical, text, or a matrix of weights
%   kernelcam('picture', ENGINE, KEY, IMAGE)  for a key that takes an image, such as a match step's reference
%   kernelcam('preset', ENGINE, NAME)       a TOML file, or a saved or built-in preset; add 'allow-code' if it holds a kernel
%   kernelcam('time', ENGINE, SECONDS)      of the next frame, for speeds; otherwise frames are 1/30 s apart
%   [VIEWS, TIMES, TABLES] = kernelcam('process', ENGINE, IMAGE, 'grey,sobel')
%   kernelcam('destroy', ENGINE)
%
%   IMAGE is uint8, and grey or RGB, as imread gives it. VIEWS has a field for each view, with _ for
%   each - or dot. Without a list, they are the last preset's, or else the source and the added steps,
%   or else the edge chain's. The view 'flow-vectors' is single, with the motion to the right and then
%   down. TIMES has the fields backend, wall_ms and gpu_ms, which is NaN on the CPU. TABLES has a field
%   for each step that makes a table, and that has a vector for each column. Positions count from 0.
%   A column of text, such as zone, holds indices from 0 into that table's field `words`.
%
%   This file is only the help. Build the function itself, beside a copy of it, with
%
%     mex kernelcam.c -lkernelcam
