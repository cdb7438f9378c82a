
#ifndef KERNELCAM_EXPORT_H
#define KERNELCAM_EXPORT_H

#ifdef KERNELCAM_STATIC_DEFINE
#  define KERNELCAM_EXPORT
#  define KERNELCAM_NO_EXPORT
#else
#  ifndef KERNELCAM_EXPORT
#    ifdef kernelcam_c_EXPORTS
        /* We are building this library */
#      define KERNELCAM_EXPORT __attribute__((visibility("default")))
#    else
        /* We are using this library */
#      define KERNELCAM_EXPORT __attribute__((visibility("default")))
#    endif
#  endif

#  ifndef KERNELCAM_NO_EXPORT
#    define KERNELCAM_NO_EXPORT __attribute__((visibility("hidden")))
#  endif
#endif

#ifndef KERNELCAM_DEPRECATED
#  define KERNELCAM_DEPRECATED __attribute__ ((__deprecated__))
#endif

#ifndef KERNELCAM_DEPRECATED_EXPORT
#  define KERNELCAM_DEPRECATED_EXPORT KERNELCAM_EXPORT KERNELCAM_DEPRECATED
#endif

#ifndef KERNELCAM_DEPRECATED_NO_EXPORT
#  define KERNELCAM_DEPRECATED_NO_EXPORT KERNELCAM_NO_EXPORT KERNELCAM_DEPRECATED
#endif

#if 0 /* DEFINE_NO_DEPRECATED */
#  ifndef KERNELCAM_NO_DEPRECATED
#    define KERNELCAM_NO_DEPRECATED
#  endif
#endif

#endif /* KERNELCAM_EXPORT_H */
