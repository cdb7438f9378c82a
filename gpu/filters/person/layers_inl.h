// Each engine includes this inside the namespace that has its `Floats`, which is a vector of channels on the
// CPU and one channel on the GPU.

// A block is `Pixels` neighbours in a row, with `Vectors` vectors of channels each. Its sums stay in
// registers, and each weight that is loaded serves all of its pixels.
//
// A GPU spends its time waiting for loads, so it unrolls its loops by `Side` and `Batch`, where those are
// set. `Slices` threads of a warp then share the inputs, and each takes at most `Batch` of them.
template <int Pixels, int Vectors, int Side = 0, int Batch = 1, int Slices = 1> class LayerBlock {
public:
    KERNELCAM_HOST_DEVICE LayerBlock(const LayerCall& call, Point first, int channel, int slice = 0)
        : call_(call), layer_(call.layer), first_(first), channel_(channel), slice_(slice)
    {
    }

    template <LayerKind Kind> KERNELCAM_HOST_DEVICE void compute()
    {
        if constexpr (Kind == LayerKind::Convolution || Kind == LayerKind::Depthwise)
            convolve<Kind == LayerKind::Depthwise>();
        else if constexpr (Kind == LayerKind::Enlargement)
            enlarge();
        else
            forEachSum([&](Floats& sum, int pixel, int at) {
                sum = loadFloats(inputAt(xOf(pixel), first_.y) + at);
            });
        if (slice_ == 0)
            finish();
    }

private:
    template <typename Visit> KERNELCAM_HOST_DEVICE void forEachSum(Visit visit)
    {
        KERNELCAM_UNROLL
        for (int i = 0; i < Pixels * Vectors; ++i)
            visit(sums_[i], i / Vectors, channel_ + i % Vectors * floatLanes);
    }

    // Past the end of a row, its last pixel is made again.
    KERNELCAM_HOST_DEVICE int xOf(int pixel) const { return lesser(first_.x + pixel, layer_.out.width - 1); }

    KERNELCAM_HOST_DEVICE const float* inputAt(int x, int y) const
    {
        return call_.in + (y * layer_.in.width + x) * layer_.in.pitch;
    }

    template <bool IsDepthwise> KERNELCAM_HOST_DEVICE void convolve()
    {
        const int pitch = layer_.out.pitch;
        const float* weights = call_.zeros + layer_.weights;
        const int side = Side > 0 ? Side : layer_.side;
        const int inputs = IsDepthwise ? 1 : layer_.in.channels;
        forEachSum([&](Floats& sum, int, int at) {
            sum = loadFloats(call_.zeros + (slice_ == 0 ? layer_.bias : 0) + at);
        });
        KERNELCAM_UNROLL_ON_GPU(5)
        for (int dy = 0; dy < side; ++dy) {
            const int y = first_.y * layer_.stride - layer_.padding.y + dy;
            const bool hasRow = y >= 0 && y < layer_.in.height;
            KERNELCAM_UNROLL_ON_GPU(5)
            for (int dx = 0; dx < side; ++dx, weights += inputs * pitch) {
                const float* in[Pixels];
                KERNELCAM_UNROLL
                for (int pixel = 0; pixel < Pixels; ++pixel) {
                    const int x = xOf(pixel) * layer_.stride - layer_.padding.x + dx;
                    in[pixel] = hasRow && x >= 0 && x < layer_.in.width ? inputAt(x, y) : call_.zeros;
                }
                if constexpr (IsDepthwise)
                    forEachSum([&](Floats& sum, int pixel, int at) {
                        sum = multiplyAdd(loadFloats(weights + at), loadFloats(in[pixel] + at), sum);
                    });
                else
                    weighInputs(in, weights);
            }
        }
#ifdef __CUDA_ARCH__
#pragma unroll
        for (int step = 32 / Slices; step < 32; step *= 2)
            forEachSum([&](Floats& sum, int, int) { sum += __shfl_xor_sync(~0U, sum, step); });
#endif
    }

    KERNELCAM_HOST_DEVICE void weighInputs(const float* const* in, const float* weights)
    {
        KERNELCAM_UNROLL_ON_GPU(Batch)
        for (int i = 0; i < (Batch > 1 ? Batch : layer_.in.channels); ++i) {
            const int wanted = i * Slices + slice_;
            const bool exists = Batch == 1 || wanted < layer_.in.channels;
            const int input = exists ? wanted : 0;
            const float* row = exists ? weights + input * layer_.out.pitch : call_.zeros;
            forEachSum([&](Floats& sum, int pixel, int at) {
                sum = multiplyAdd(loadFloats(row + at), in[pixel][input], sum);
            });
        }
    }

    KERNELCAM_HOST_DEVICE void enlarge()
    {
        const auto down = Between::of(first_.y, layer_.out.height, layer_.in.height);
        forEachSum([&](Floats& sum, int pixel, int at) {
            const auto across = Between::of(xOf(pixel), layer_.out.width, layer_.in.width);
            const auto inRow = [&](int y) {
                const Floats left = loadFloats(inputAt(across.first, y) + at);
                return multiplyAdd(loadFloats(inputAt(across.second, y) + at) - left, across.share, left);
            };
            const Floats above = inRow(down.first);
            sum = multiplyAdd(inRow(down.second) - above, down.share, above);
        });
    }

    KERNELCAM_HOST_DEVICE void finish()
    {
        const auto placeOf = [&](int pixel) {
            return (first_.y * layer_.out.width + xOf(pixel)) * layer_.out.pitch;
        };
        if (layer_.activation == Activation::Relu)
            forEachSum([](Floats& sum, int, int) { sum = larger(sum, 0.0F); });
        if (layer_.activation == Activation::HardSwish)
            forEachSum([](Floats& sum, int, int) {
                sum *= smaller(larger(multiplyAdd(sum, 1 / 6.0F, 0.5F), 0.0F), 1.0F);
            });
        if (layer_.activation == Activation::Sigmoid)
            forEachSum([](Floats& sum, int, int) { sum = sigmoidOf(sum); });
        if (call_.gate != nullptr)
            forEachSum([&](Floats& sum, int, int at) { sum *= loadFloats(call_.gate + at); });
        if (call_.residual != nullptr)
            forEachSum([&](Floats& sum, int pixel, int at) {
                sum += loadFloats(call_.residual + placeOf(pixel) + at);
            });
        forEachSum(
            [&](Floats& sum, int pixel, int at) { storeFloats(sum, call_.out + placeOf(pixel) + at); });
    }

    // A short series gives the 32nd root of the exponential, which is then squared five times.
    KERNELCAM_HOST_DEVICE static Floats sigmoidOf(Floats value)
    {
        const Floats part = smaller(larger(value, -16.0F), 16.0F) * (-1 / 32.0F);
        Floats power = multiplyAdd(
            multiplyAdd(multiplyAdd(multiplyAdd(part, 1 / 24.0F, 1 / 6.0F), part, 0.5F), part, 1.0F), part,
            1.0F);
        KERNELCAM_UNROLL
        for (int i = 0; i < 5; ++i)
            power *= power;
        return 1.0F / (1.0F + power);
    }

    const LayerCall& call_;
    const Layer& layer_;
    Point first_;
    int channel_;
    int slice_;
    Floats sums_[Pixels * Vectors];
};
