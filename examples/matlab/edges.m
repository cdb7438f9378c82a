function edges(input, output)
% EDGES  Finds the edges in an image: edges('photo.png', 'edges.png')
    engine = kernelcam('create');
    cleanup = onCleanup(@() kernelcam('destroy', engine));
    kernelcam('set', engine, 'blur.sigma', 2);
    [views, times] = kernelcam('process', engine, imread(input), 'grey,sobel');
    imwrite(views.sobel, output);
    fprintf('%s: %.2f ms\n', times.backend, times.wall_ms);
end
