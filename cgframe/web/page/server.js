// Asking the server. An answer is a stream of JSON lines, and hanging up cancels the work.

export async function* ask(question, request, signal) {
  for await (const line of linesOf(question, request, signal)) {
    signal.throwIfAborted();
    const answer = JSON.parse(line);
    if ("error" in answer) throw new Error(answer.error);
    yield answer;
  }
}

async function* linesOf(question, request, signal) {
  let response;
  try {
    response = await fetch(`api/${question}`, {
      method: "POST",
      body: JSON.stringify(request),
      signal,
    });
    if (response.ok) {
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      let rest = "";
      for (let chunk; !(chunk = await reader.read()).done;) {
        const lines = chunk.value.split("\n");
        lines[0] = rest + lines[0];
        rest = lines.pop();
        yield* lines;
      }
    }
  } catch {
    signal.throwIfAborted();
    throw new Error("The server does not answer. Is cgframe explore still running?");
  }
  if (!response.ok) throw new Error(`The server refused the request (${response.status}).`);
}
