#include <cstdio>
#include <cstring>
using namespace std;

int main() {
    static char s[200001];
    scanf("%s", s);
    int n = strlen(s);
    long long found = 0;
    for (int centre = 1; centre < n; centre++)
        if (s[centre] != s[centre - 1])
            for (int r = 1; r <= centre && s[centre - r] == s[centre + r]; r++) found++;
    printf("%lld\n", found);
}
