#include <cstdio>
#include <initializer_list>
using namespace std;

int main() {
    static char cell[702][702];
    int h, w, reached = 1;
    scanf("%d %d", &h, &w);
    for (int y = 1; y <= h; y++) scanf("%s", cell[y] + 1);
    cell[1][1] = 'o';
    for (int before = 0; before < reached;) {
        before = reached;
        for (int y = 1; y <= h; y++)
            for (int x = 1; x <= w; x++)
                for (char near : {cell[y - 1][x], cell[y + 1][x], cell[y][x - 1], cell[y][x + 1]})
                    if (cell[y][x] == '.' && near == 'o') cell[y][x] = 'o', reached++;
    }
    printf("%d\n", reached);
}
