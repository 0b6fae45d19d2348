// Runs inside the form for a new test. It sends what was typed, and shows why that was refused.

declare function acquireVsCodeApi(): { postMessage(message: unknown): void };

const extension = acquireVsCodeApi();

document.querySelector("form")?.addEventListener("submit", function (this: HTMLFormElement, event) {
  event.preventDefault();
  const fields = new FormData(this);
  extension.postMessage({ input: fields.get("input"), answer: fields.get("answer") });
});

window.addEventListener("message", ({ data }: MessageEvent<string>) => {
  document.querySelector("pre")?.replaceChildren(data);
});
