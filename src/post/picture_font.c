#include "post/picture_font.h"

#include "base/memory.h"
#include "base/text.h"

#include <math.h>

/* Capitals and digits are 28 high, small letters 20, and descenders reach -8. */
enum { CAPITAL = 28, GAP = 7, DEGREES_A_STEP = 10 };

/* A glyph is its width, and then commands. "M x y" starts a stroke and "L x y" goes on with it.
 * "A x y a b from to" starts one along an ellipse with that centre and those half axes, between two
 * angles in degrees, and "C" goes on along one. */
static const char *const glyphs[128] = {
    [' '] = "5",
    ['!'] = "2 M1 28 L1 9 A1 1 1 1 0 360",
    ['"'] = "6 M0 28 L0 21 M6 28 L6 21",
    ['#'] = "18 M4 0 L8 28 M11 0 L15 28 M1 19 L18 19 M0 9 L17 9",
    ['$'] = "16 A8 20 7 6 25 270 C8 8 8 6 90 -160 M8 31 L8 -3",
    ['%'] = "24 A5 22 5 6 0 360 A19 6 5 6 0 360 M4 0 L20 28",
    ['&'] = "21 M21 0 C9 23 5 5 215 -50 C8 7 8 7 130 320 L19 13",
    ['\''] = "0 M0 28 L0 21",
    ['('] = "6 A14 12 14 22 125 235",
    [')'] = "6 A-8 12 14 22 55 -55",
    ['*'] = "12 M6 28 L6 16 M1 25 L11 19 M1 19 L11 25",
    ['+'] = "16 M0 12 L16 12 M8 4 L8 20",
    [','] = "2 M2 2 L0 -5",
    ['-'] = "11 M0 12 L11 12",
    ['.'] = "2 A1 1 1 1 0 360",
    ['/'] = "11 M0 -3 L11 29",
    ['0'] = "16 A8 18 8 10 0 180 C8 10 8 10 180 360 L16 18",
    ['1'] = "16 M2 22 L9 28 L9 0",
    ['2'] = "16 A8 21 7 7 165 -35 L0 0 L16 0",
    ['3'] = "16 A8 22 7 6 160 -90 L6 16 C8 8 8 8 90 -160",
    ['4'] = "16 M13 0 L13 28 L-1 7 L17 7",
    ['5'] = "16 M15 28 L3 28 C7 9 9 9 130 -140",
    ['6'] = "16 A8 8 8 8 0 360 A11 14 11 14 75 180 L0 8",
    ['7'] = "16 M0 28 L16 28 L5 0",
    ['8'] = "16 A8 22 7 6 0 360 A8 8 8 8 0 360",
    ['9'] = "16 A8 20 8 8 0 360 A5 14 11 14 -105 0 L16 20",
    [':'] = "2 A1 1 1 1 0 360 A1 18 1 1 0 360",
    [';'] = "2 M2 2 L0 -5 A1 18 1 1 0 360",
    ['<'] = "16 M16 20 L0 12 L16 4",
    ['='] = "16 M0 16 L16 16 M0 8 L16 8",
    ['>'] = "16 M0 20 L16 12 L0 4",
    ['?'] = "14 A7 22 7 6 165 -55 L7 13 L7 9 A7 1 1 1 0 360",
    ['@'] = "28 A13 11 6 7 0 360 M19 18 C23 8 4 4 180 340 C14 11 14 15 0 300",
    ['A'] = "22 M0 0 L11 28 L22 0 M4 8 L18 8",
    ['B'] = "17 M0 16 C9 22 6 6 -90 90 L0 28 L0 0 C9 8 8 8 -90 90",
    ['C'] = "21 A12 14 12 14 42 318",
    ['D'] = "20 M0 0 C8 14 12 14 -90 90 L0 28 L0 0",
    ['E'] = "16 M16 28 L0 28 L0 0 L16 0 M0 15 L14 15",
    ['F'] = "15 M15 28 L0 28 L0 0 M0 15 L13 15",
    ['G'] = "23 A12 14 12 14 42 335 L23 13 L14 13",
    ['H'] = "19 M0 0 L0 28 M19 0 L19 28 M0 15 L19 15",
    ['I'] = "2 M1 0 L1 28",
    ['J'] = "12 M12 28 C6 7 6 7 0 -170",
    ['K'] = "18 M0 0 L0 28 M17 28 L0 10 M6 16 L18 0",
    ['L'] = "14 M0 28 L0 0 L15 0",
    ['M'] = "24 M0 0 L0 28 L12 3 L24 28 L24 0",
    ['N'] = "19 M0 0 L0 28 L19 0 L19 28",
    ['O'] = "24 A12 14 12 14 0 360",
    ['P'] = "16 M0 0 L0 28 C9 20 8 8 90 -90 L0 12",
    ['Q'] = "24 A12 14 12 14 0 360 M14 7 L24 -3",
    ['R'] = "17 M0 0 L0 28 C9 21 7 7 90 -90 L0 14 M8 14 L17 0",
    ['S'] = "17 A9 21 8 7 25 255 C8 7 9 7 75 -155",
    ['T'] = "19 M0 28 L20 28 M10 28 L10 0",
    ['U'] = "20 M0 28 C10 10 10 10 180 360 L20 28",
    ['V'] = "22 M0 28 L11 0 L22 28",
    ['W'] = "32 M0 28 L8 0 L16 27 L24 0 L32 28",
    ['X'] = "19 M0 0 L19 28 M0 28 L19 0",
    ['Y'] = "20 M0 28 L10 12 L20 28 M10 12 L10 0",
    ['Z'] = "18 M1 28 L18 28 L0 0 L18 0",
    ['['] = "6 M6 30 L0 30 L0 -6 L6 -6",
    ['\\'] = "11 M0 29 L11 -3",
    [']'] = "6 M0 30 L6 30 L6 -6 L0 -6",
    ['^'] = "14 M0 17 L7 28 L14 17",
    ['_'] = "14 M-1 -5 L15 -5",
    ['`'] = "4 M0 30 L4 25",
    ['a'] = "15 A8 14 7 6 150 0 L15 0 M15 12 C7 6 7 6 100 320 L15 6",
    ['b'] = "16 M0 30 L0 0 A8 10 8 10 0 360",
    ['c'] = "15 A9 10 9 10 45 315",
    ['d'] = "16 M16 30 L16 0 A8 10 8 10 0 360",
    ['e'] = "16 M0 11 C8 11 8 9 0 180 C9 10 9 10 180 315",
    ['f'] = "10 M4 0 C10 24 6 6 180 80 M-1 20 L10 20",
    ['g'] = "16 A8 10 8 10 0 360 M16 20 C8 -1 8 7 0 -150",
    ['h'] = "15 M0 30 L0 0 A8 13 7 7 170 0 L15 0",
    ['i'] = "2 M1 0 L1 20 A1 28 1 1 0 360",
    ['j'] = "4 M3 20 C-1 -4 4 4 0 -100 A3 28 1 1 0 360",
    ['k'] = "14 M0 30 L0 0 M13 20 L0 7 M5 12 L14 0",
    ['l'] = "2 M1 0 L1 30",
    ['m'] = "24 M0 20 L0 0 A6 14 6 6 180 0 L12 0 A18 14 6 6 180 0 L24 0",
    ['n'] = "15 M0 20 L0 0 M0 11 C8 13 7 7 150 0 L15 0",
    ['o'] = "18 A9 10 9 10 0 360",
    ['p'] = "16 M0 20 L0 -8 A8 10 8 10 0 360",
    ['q'] = "16 M16 20 L16 -8 A8 10 8 10 0 360",
    ['r'] = "9 M0 20 L0 0 A8 11 8 9 180 80",
    ['s'] = "14 A7 15 6 5 25 255 C7 5 7 5 75 -155",
    ['t'] = "10 M3 26 C8 5 5 5 180 295 M-1 20 L10 20",
    ['u'] = "15 M15 20 L15 0 M15 9 C7 7 7 7 -30 -180 L0 20",
    ['v'] = "16 M0 20 L8 0 L16 20",
    ['w'] = "24 M0 20 L6 0 L12 19 L18 0 L24 20",
    ['x'] = "15 M0 0 L15 20 M0 20 L15 0",
    ['y'] = "16 M0 20 L8 0 M16 20 C2 -3 4 5 -20 -105",
    ['z'] = "14 M1 20 L14 20 L0 0 L14 0",
    ['{'] = "8 A8 26 4 4 90 180 C0 16 4 4 0 -90 C0 8 4 4 90 0 C8 -2 4 4 180 270",
    ['|'] = "2 M1 -6 L1 30",
    ['}'] = "8 A0 26 4 4 90 0 C8 16 4 4 180 270 C8 8 4 4 90 180 C0 -2 4 4 0 -90",
    ['~'] = "16 A4 11 4 3 170 30 C12 13 4 3 210 350",
};

/* Gives the commands of the first character and its width, and moves past it. */
static char *next_glyph(const char **text, double *width)
{
    const unsigned char first = (unsigned char)**text;
    const char *glyph = "14 M0 0 L14 0 L14 24 L0 24 L0 0";
    if (first < SMC_LENGTH(glyphs) && glyphs[first])
        glyph = glyphs[first];
    else if (smc_starts_with(*text, SMC_TIMES))
        glyph = "14 M0 5 L14 19 M0 19 L14 5";
    const size_t length = smc_character_length(*text);
    *text += SMC_MAX(length, 1);
    char *commands;
    *width = (double)strtol(glyph, &commands, 10);
    return commands;
}

double smc_font_width(const char *text, double size)
{
    double total = 0;
    while (*text) {
        double width;
        (void)next_glyph(&text, &width);
        total += width + (*text ? GAP : 0);
    }
    return total * size / CAPITAL;
}

typedef struct glyph_pen {
    smc_canvas *canvas;
    double origin[2], scale, width, at[2];
} glyph_pen;

static void go_to(glyph_pen *pen, double x, double y, bool draws)
{
    const double to[2] = {pen->origin[0] + x * pen->scale, pen->origin[1] - y * pen->scale};
    if (draws)
        smc_canvas_trace(pen->canvas, pen->at, to, pen->width);
    pen->at[0] = to[0];
    pen->at[1] = to[1];
}

static void trace_glyph(glyph_pen *pen, char *commands)
{
    while (*commands) {
        const char command = commands[1];
        const bool is_arc = command == 'A' || command == 'C';
        const bool goes_on = command == 'L' || command == 'C';
        double n[6] = {0};
        commands += 2;
        for (int k = 0; k < (is_arc ? 6 : 2); k++)
            n[k] = (double)strtol(commands, &commands, 10);
        const int steps = (int)ceil(fabs(n[5] - n[4]) / DEGREES_A_STEP);
        for (int step = 0; step <= steps; step++) {
            const double angle = (n[4] + (n[5] - n[4]) * step / SMC_MAX(steps, 1)) * M_PI / 180;
            go_to(pen, n[0] + n[2] * cos(angle), n[1] + n[3] * sin(angle), goes_on || step > 0);
        }
    }
}

void smc_font_draw(smc_canvas *canvas, double x, double y, smc_lettering style, const char *text)
{
    const double natural = smc_font_width(text, style.size);
    const double shrink = style.room > 0 && natural > style.room ? style.room / natural : 1;
    const double size = style.size * shrink;
    glyph_pen pen = {
        .canvas = canvas,
        .origin = {x - natural * shrink * (int)style.alignment / 2, floor(y + size / 2) + 0.5},
        .scale = size / CAPITAL,
        .width = fmax(1, size / 8.5)};
    while (*text) {
        double width;
        trace_glyph(&pen, next_glyph(&text, &width));
        pen.origin[0] += (width + GAP) * pen.scale;
    }
    smc_canvas_paint(canvas, style.colour);
}
