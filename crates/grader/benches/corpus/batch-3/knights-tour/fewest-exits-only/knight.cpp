#include <bits/stdc++.h>
using namespace std;

const int X[] = {2, 1, -1, -2, -2, -1, 1, 2}, Y[] = {1, 2, 2, 1, -1, -2, -2, -1};
int r, c, b[16][16];

bool can(int x, int y) { return x >= 0 && y >= 0 && x < c && y < r && !b[y][x]; }

// Warnsdorff, O(n*m)
bool step(int x, int y, int k) {
    b[y][x] = k;
    if (k == r * c) return true;
    int best = 9, id = -1;
    for (int i = 0; i < 8; i++) {
        if (!can(x + X[i], y + Y[i])) continue;
        int cnt = 0;
        for (int j = 0; j < 8; j++) cnt += can(x + X[i] + X[j], y + Y[i] + Y[j]);
        if (cnt < best) best = cnt, id = i;
    }
    return id != -1 && step(x + X[id], y + Y[id], k + 1);
}

int main() {
    int x, y;
    printf("Rows: "); scanf("%d", &r);
    printf("Columns: "); scanf("%d", &c);
    printf("Start: "); scanf(" (%d, %d)", &x, &y);
    if (r > 15 || c > 15 || !can(x, y)) return puts("Invalid."), 0;
    if (!step(x, y, 1)) return puts("No tour is possible."), 0;
    puts("");
    for (int i = r - 1; i >= 0; i--, puts(""))
        for (int j = 0; j < c; j++) printf("%3d ", b[i][j]);
}
