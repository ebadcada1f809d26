"use strict";
// A button copies its data-text and data-html. navigator.clipboard would not do: a page served over plain HTTP lacks it.

for (const button of document.querySelectorAll("button[data-text]")) {
  const label = button.textContent;
  const fill = (event) => {
    event.clipboardData.setData("text/plain", button.dataset.text);
    if (button.dataset.html) event.clipboardData.setData("text/html", button.dataset.html);
    event.preventDefault();
  };
  button.addEventListener("click", () => {
    button.style.minWidth = `${button.offsetWidth}px`;
    document.addEventListener("copy", fill);
    button.textContent = document.execCommand("copy") ? "Copied" : "Refused";
    document.removeEventListener("copy", fill);
    setTimeout(() => (button.textContent = label), 2000);
  });
}
