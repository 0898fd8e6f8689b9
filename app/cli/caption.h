// A few words on a picture.
#ifndef APP_CLI_CAPTION_H
#define APP_CLI_CAPTION_H

#include "image/image.h"

/// Draws short ASCII text in the top left corner, white on a dark plate, at a size that suits the picture.
void caption_draw(byte_image *picture, const char *text);

#endif
