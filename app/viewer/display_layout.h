// What display.c and display.comp share.
#ifndef APP_VIEWER_DISPLAY_LAYOUT_H
#define APP_VIEWER_DISPLAY_LAYOUT_H

#define DISPLAY_GROUP 8
#define DISPLAY_METER_SIZE 32  // the light meter's samples each way

// The text's bitmap, over the window's top left. A cell is clear, shade or ink.
#define DISPLAY_TEXT_WIDTH 448
#define DISPLAY_TEXT_HEIGHT 320
#define DISPLAY_SHADE 1u
#define DISPLAY_INK 2u

#endif
