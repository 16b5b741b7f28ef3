const textOf = (parts) =>
  typeof parts === "string" ? parts : (parts ?? []).flatMap((part) => part.text ?? []).join("\n")

export default function (pi) {
  let reports = Promise.resolve()
  let idle, briefing, lastMessage

  function payloadOf(ctx, event, fields) {
    const session_id = ctx.sessionManager.getSessionId()
    return { hook_event_name: event, session_id, cwd: ctx.cwd, ...fields }
  }

  /** Tell the hub, after all that was told before. */
  function report(ctx, event, fields) {
    const payload = payloadOf(ctx, event, fields)
    return (reports = reports.then(() => runHook(payload)))
  }

  function callOf({ toolName, toolCallId, input }) {
    return { tool_name: toolName, tool_use_id: toolCallId, tool_input: input }
  }

  /** Between turns, wait for text that begins the next. */
  async function waitIdle(ctx) {
    if (ctx.mode !== "tui" && ctx.mode !== "rpc") return
    idle?.abort()
    idle = new AbortController()
    const { say } = await runHook(payloadOf(ctx, "Idle"), { signal: idle.signal, idle: true })
    if (say) pi.sendUserMessage(say, { deliverAs: "followUp" })
  }

  pi.on("session_start", async (_, ctx) => {
    await report(ctx, "SessionStart")
    void waitIdle(ctx)
  })

  pi.on("input", async ({ text, source }, ctx) => {
    const reply = await report(ctx, "UserPromptSubmit", { prompt: text, source })
    briefing = reply.hookSpecificOutput?.additionalContext
  })

  pi.on("before_agent_start", () => {
    const content = briefing
    briefing = lastMessage = undefined
    if (content) return { message: { customType: "sayso", content, display: false } }
  })

  pi.on("tool_call", async (event, ctx) => {
    await reports
    const slow = setTimeout(() => ctx.ui.setStatus("sayso", WAITING), WAITING_AFTER_MS)
    const payload = payloadOf(ctx, "PreToolUse", callOf(event))
    const { killed, hookSpecificOutput: said = {} } = await runHook(payload, { signal: ctx.signal })
    clearTimeout(slow)
    ctx.ui.setStatus("sayso", undefined)
    if (killed || said.permissionDecision === "deny")
      return { block: true, reason: said.permissionDecisionReason ?? KILLED }
    Object.assign(event.input, said.updatedInput)
  })

  pi.on("tool_result", async (event, ctx) => {
    const name = event.isError ? "PostToolUseFailure" : "PostToolUse"
    const reply = await report(ctx, name, { ...callOf(event), tool_response: textOf(event.content) })
    const text = reply.hookSpecificOutput?.additionalContext
    if (text) return { content: [...event.content, { type: "text", text }] }
  })

  // Another extension asks the person something.
  pi.on("ui_prompt_start", ({ title }, ctx) => {
    void report(ctx, "Notification", { notification_type: "elicitation_dialog", message: title })
  })
  pi.on("ui_prompt_end", (_, ctx) => void report(ctx, "PromptClosed"))

  pi.on("agent_end", ({ messages }) => {
    lastMessage = messages.findLast((message) => message.role === "assistant")
  })

  pi.on("agent_before_settle", async ({ outcome, entries }, ctx) => {
    if (outcome === "aborted") return
    const { reason } =
      outcome === "error"
        ? await report(ctx, "StopFailure", { error: lastMessage?.errorMessage })
        : await report(ctx, "Stop", { last_assistant_message: textOf(lastMessage?.content) })
    if (!reason) return
    const message = { type: "custom_message", customType: "sayso", content: reason, display: true }
    return { entries: [...entries, message], continue: true }
  })

  pi.on("agent_settled", async ({ aborted }, ctx) => {
    if (aborted) await report(ctx, "Interrupt")
    void waitIdle(ctx)
  })

  pi.on("session_shutdown", async ({ reason }, ctx) => {
    idle?.abort()
    if (reason !== "reload") await report(ctx, "SessionEnd")
  })
}
