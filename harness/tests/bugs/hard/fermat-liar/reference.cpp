#include <cstdio>
using namespace std;

int main() {
    int n;
    scanf("%d", &n);
    bool prime = true;
    for (int d = 2; prime && d * d <= n; d++) prime = n % d;
    puts(prime ? "Yes" : "No");
}
