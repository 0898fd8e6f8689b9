#include "cli/caption.h"

#include <stb/stb_easy_font.h>

enum { MAX_STROKES = 512, LINE_HEIGHT = 8, PADDING = 3, MARGIN = 5 };  // in the font's units

// stb_easy_font draws letters as upright rectangles, each of four vertices.
typedef struct stroke {
  struct {
    float x, y, z;
    uint8_t colour[4];
  } corners[4];
} stroke;

static void blend_rectangle(byte_image *picture, const int low[2], const int high[2], int shade, float opacity) {
  const int scale = 1 + (int)picture->width / 320;
  for (int y = low[1] * scale; y < high[1] * scale && y < (int)picture->height; y++) {
    for (int x = low[0] * scale; x < high[0] * scale && x < (int)picture->width; x++) {
      uint8_t *pixel = picture->rgba + 4 * ((size_t)y * picture->width + x);
      for (int k = 0; k < 3; k++) pixel[k] = (uint8_t)(pixel[k] + (int)(opacity * (float)(shade - pixel[k])));
    }
  }
}

void caption_draw(byte_image *picture, const char *text) {
  const int start = MARGIN + PADDING;
  const int end[2] = {start + stb_easy_font_width((char *)text) + PADDING, start + LINE_HEIGHT + PADDING};
  blend_rectangle(picture, (int[]){MARGIN, MARGIN}, end, 0, 0.7f);
  stroke strokes[MAX_STROKES];
  const int count = stb_easy_font_print((float)start, (float)start, (char *)text, NULL, strokes, sizeof strokes);
  for (int i = 0; i < count; i++) {
    const int low[2] = {(int)strokes[i].corners[0].x, (int)strokes[i].corners[0].y};
    const int high[2] = {(int)strokes[i].corners[2].x, (int)strokes[i].corners[2].y};
    blend_rectangle(picture, low, high, UINT8_MAX, 1);
  }
}
