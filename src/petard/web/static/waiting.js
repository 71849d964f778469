// Once the GM has opened a table, this address leads to it.

setInterval(async () => {
  const response = await fetch("", { redirect: "manual" }).catch(() => null);
  if (response && !response.ok) location.reload();
}, 1000);
