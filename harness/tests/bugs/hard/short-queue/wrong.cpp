#include <cstdio>
using namespace std;

int main() {
    int q;
    scanf("%d", &q);
    int ring[400], head = 0, tail = 0;
    for (int kind; q-- && scanf("%d", &kind);) {
        if (kind == 1) scanf("%d", ring + tail++ % 400);
        else printf("%d\n", head < tail ? ring[head++ % 400] : 0);
    }
}
