import { spawn } from "node:child_process"
import { homedir } from "node:os"

const KILLED = "Sayso's check of this call was cut short, so it was not run."
const WAITING = "Sayso is waiting for you"
const WAITING_AFTER_MS = 2000

/** Run the hook. Never rejects: a hook that is missing or broken has no opinion. */
function runHook(payload, { signal, idle } = {}) {
  const [program, ...words] = idle ? [...HOOK, "--idle"] : HOOK
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve({ killed: true })
    const hook = spawn(program.replace(/^~/, homedir), words, { windowsHide: true })
    const printed = { stdout: "", stderr: "" }
    for (const name in printed) hook[name].setEncoding("utf8").on("data", (s) => (printed[name] += s))
    signal?.addEventListener("abort", () => hook.kill())
    hook.on("error", () => resolve({}))
    hook.on("close", (status) => {
      if (status === null || signal?.aborted) resolve({ killed: true })
      else if (idle) resolve(status === 2 ? { say: printed.stderr.trim() } : {})
      else resolve(Promise.resolve(printed.stdout || "{}").then(JSON.parse))
    })
    hook.stdin.on("error", () => {}).end(JSON.stringify(payload))
  }).catch(() => ({}))
}
