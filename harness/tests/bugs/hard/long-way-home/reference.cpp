#include <algorithm>
#include <cstdio>
using namespace std;

int main() {
    char s[2001];
    scanf("%s", s);
    int x = 0, y = 0, far = 0;
    for (char* c = s; *c; c++) {
        x += (*c == 'R') - (*c == 'L'), y += (*c == 'U') - (*c == 'D');
        far = max(far, abs(x) + abs(y));
    }
    printf("%d\n", far);
}
