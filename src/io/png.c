/* PNG files, through libpng. */
#include "io/results.h"

#ifdef HAVE_PNG
#include <png.h>

sumac_status smc_write_png(smc_pending_file *file, const smc_canvas *canvas, smc_error *error)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)canvas->width,
                       .height = (png_uint_32)canvas->height,
                       .format = PNG_FORMAT_RGB};
    const int is_written =
        png_image_write_to_stdio(&image, file->stream, 0, canvas->pixels, 0, NULL);
    /* The stream knows better than libpng why a write failed. */
    SMC_CHECK(smc_pending_file_finish(file, error));
    if (!is_written)
        return SMC_FAIL(error, SUMAC_ERROR_FILE, "%s: cannot write: %s", file->path, image.message);
    return SUMAC_OK;
}
#else
sumac_status smc_write_png(smc_pending_file *file, const smc_canvas *canvas, smc_error *error)
{
    (void)file;
    (void)canvas;
    return smc_check_pictures(error);
}
#endif
