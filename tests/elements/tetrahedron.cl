/* Poisson's equation on a linear tetrahedron, in C that the host and the device both compile. */
static void tetrahedron(double x[4][3], double k, double f, double *matrix, double *vector)
{
    double edges[3][3], normals[4][3];
    for (int n = 0; n < 9; n++)
        edges[n / 3][n % 3] = x[n / 3 + 1][n % 3] - x[0][n % 3];
    for (int d = 0; d < 3; d++) {
        for (int a = 0; a < 3; a++) {
            const double *const u = edges[(a + 1) % 3], *const v = edges[(a + 2) % 3];
            normals[a + 1][d] = u[(d + 1) % 3] * v[(d + 2) % 3] - u[(d + 2) % 3] * v[(d + 1) % 3];
        }
        normals[0][d] = -normals[1][d] - normals[2][d] - normals[3][d];
    }
    const double size = fabs(edges[0][0] * normals[1][0] + edges[0][1] * normals[1][1] +
                             edges[0][2] * normals[1][2]);
    const double scale = k / (6 * size);
    for (int a = 0; a < 4; a++) {
        vector[a] = f * size / 24;
        for (int b = 0; b < 4; b++)
            matrix[4 * a + b] =
                scale * (normals[a][0] * normals[b][0] + normals[a][1] * normals[b][1] +
                         normals[a][2] * normals[b][2]);
    }
}
