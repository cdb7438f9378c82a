// Each engine includes this inside the namespace that has its `Floats`, which is a vector of channels on the
// CPU and one channel on the GPU.

// A block is `Pixels` neighbours in a row, with `Vectors` vectors of channels each. Its sums stay in
// registers, and each weight that is loaded serves all of its pixels.
template <int Pixels, int Vectors> class LayerBlock {
public:
    KERNELCAM_HOST_DEVICE LayerBlock(const LayerCall& call, Point first, int channel)
        : call_(call), layer_(call.layer), first_(first), channel_(channel)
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
        forEachSum([&](Floats& sum, int, int at) { sum = loadFloats(call_.zeros + layer_.bias + at); });
        for (int dy = 0; dy < layer_.side; ++dy) {
            const int y = first_.y * layer_.stride - layer_.padding.y + dy;
            const bool hasRow = y >= 0 && y < layer_.in.height;
            KERNELCAM_UNROLL_ON_GPU(5)
            for (int dx = 0; dx < layer_.side; ++dx) {
                const float* in[Pixels];
                KERNELCAM_UNROLL
                for (int pixel = 0; pixel < Pixels; ++pixel) {
                    const int x = xOf(pixel) * layer_.stride - layer_.padding.x + dx;
                    in[pixel] = hasRow && x >= 0 && x < layer_.in.width ? inputAt(x, y) : call_.zeros;
                }
                const int inputs = IsDepthwise ? 1 : layer_.in.channels;
                KERNELCAM_UNROLL_ON_GPU(16)
                for (int input = 0; input < inputs; ++input, weights += pitch) {
                    forEachSum([&](Floats& sum, int pixel, int at) {
                        sum = multiplyAdd(loadFloats(weights + at),
                                          IsDepthwise ? loadFloats(in[pixel] + at) : Floats(in[pixel][input]),
                                          sum);
                    });
                }
            }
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
    Floats sums_[Pixels * Vectors];
};
