// A program's output and a file's name stay text wherever they are shown.

/** A notification would make a link of `[words](command:…)`. */
export function forNotification(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

/** The output of a test run is a terminal. */
export function forTerminal(text: string): string {
  const spell = (character: string) => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`;
  return text
    .replace(/\r?\n/g, "\n")
    .replace(/[^\P{Cc}\n\t]/gu, spell)
    .replaceAll("\n", "\r\n");
}

export function forHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}
