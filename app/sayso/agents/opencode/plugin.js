// `opencode run` rejects every prompt itself, and exits when its turn ends.
const HEADLESS = process.argv.slice(2).includes("run")

export const Sayso = async ({ client, directory }) => {
  const sessions = new Map()
  const waits = new Map() // The hooks that wait, by the id of what they wait on.
  let reports = Promise.resolve()

  function sessionOf(id) {
    if (!sessions.has(id)) sessions.set(id, { id, calls: new Map(), reply: "" })
    return sessions.get(id)
  }

  /** Tell the hub, after all that was told before. */
  function report(session, payload) {
    return (reports = reports.then(() => runHook({ ...payload, directory, root: session.root })))
  }

  /** The same for what may take long, and so must not hold other reports up. */
  async function wait(session, id, payload, idle = false) {
    const waiting = { session, idle, controller: new AbortController() }
    const { signal } = waiting.controller
    waits.set(id, waiting)
    await reports
    const reply = await runHook({ ...payload, directory, root: session.root }, { signal, idle })
    if (waits.get(id) === waiting) waits.delete(id)
    return reply
  }

  function stopWaiting(matches) {
    for (const [id, waiting] of waits) if (matches(waiting, id)) waiting.controller.abort()
  }

  function post(url, body) {
    // The client that plugins are given has no methods for these routes.
    return client._client.post({ url, body, headers: { "Content-Type": "application/json" } })
  }

  async function onPermission(session, event) {
    const { id, tool } = event.properties
    const call = session.calls.get(tool?.callID)
    const { allow, deny } = await wait(session, id, { ...event, call })
    if (allow) await post(`/permission/${id}/reply`, { reply: "once" })
    if (deny) await post(`/permission/${id}/reply`, { reply: "reject", message: deny })
  }

  async function onQuestion(session, event) {
    const { id } = event.properties
    const { answers, deny } = await wait(session, id, event)
    if (answers) await post(`/question/${id}/reply`, { answers })
    if (deny) await post(`/question/${id}/reject`, {})
  }

  async function onIdle(session, event) {
    const { error, reply, isWorking } = session
    if (!isWorking) return // It can say so more than once.
    Object.assign(session, { error: undefined, reply: "", isWorking: false })
    stopWaiting((waiting) => waiting.session === session && !waiting.idle)
    session.calls.clear()
    let { say } = await report(session, error ?? { ...event, reply, headless: HEADLESS })
    if (HEADLESS || session.root) return
    say ??= (await wait(session, session.id, event, true)).say
    if (!say) return
    // With no agent named, a conversation that was only planning would start to build.
    const body = { agent: session.agent, model: session.model, parts: [{ type: "text", text: say }] }
    await client.session.promptAsync({ path: { id: session.id }, body })
  }

  async function onEvent(event) {
    const { sessionID, requestID, info, part } = event.properties ?? {}
    if (!sessionID) return
    const session = sessionOf(sessionID)
    switch (event.type) {
      case "session.created":
        if (info.parentID) session.root = sessionOf(info.parentID).root ?? info.parentID
        return report(session, event)
      case "permission.asked":
        return HEADLESS || onPermission(session, event)
      case "question.asked":
        return HEADLESS || onQuestion(session, event)
      case "permission.replied":
      case "question.replied":
      case "question.rejected":
        return stopWaiting((_, id) => id === requestID)
      case "message.part.updated":
        return part.state?.status === "error" && report(session, event)
      case "session.error":
        session.error = event // Told only if the turn ends on it.
        return
      case "session.idle":
        return onIdle(session, event)
      case "session.deleted":
        stopWaiting((waiting) => waiting.session === session)
        sessions.delete(sessionID)
        return report(session, event)
    }
  }

  return {
    event: async ({ event }) => void onEvent(event).catch(() => {}),

    "chat.message": async (input, output) => {
      const session = sessionOf(input.sessionID)
      const { id: messageID, agent, model } = output.message
      Object.assign(session, { agent, model, isWorking: true, wasUsed: true })
      const { say } = await report(session, { type: "chat.message", input, output })
      if (!say) return
      const id = `${output.parts.at(-1)?.id ?? "prt_"}s`
      const place = { id, messageID, sessionID: session.id }
      output.parts.push({ ...place, type: "text", text: say, synthetic: true })
    },

    "tool.execute.before": async (input, output) => {
      const session = sessionOf(input.sessionID)
      session.calls.set(input.callID, { ...input, args: output.args })
      const payload = { type: "tool.execute.before", input, output }
      const toast = { body: { message: WAITING, variant: "warning" } }
      const slow = setTimeout(() => client.tui.showToast(toast).catch(() => {}), WAITING_AFTER_MS)
      const { deny, killed } = await wait(session, input.callID, payload)
      clearTimeout(slow)
      if (deny || killed) throw new Error(deny ?? KILLED)
      // OpenCode tells an MCP server nothing of who calls it.
      if (input.tool.startsWith("sayso_")) output.args.sayso_run = session.root ?? session.id
    },

    "tool.execute.after": async (input, output) => {
      const session = sessionOf(input.sessionID)
      session.calls.delete(input.callID)
      const { say } = await report(session, { type: "tool.execute.after", input, output })
      if (say && output.content) output.content.push({ type: "text", text: say })
      else if (say) output.output += `\n\n${say}`
    },

    "experimental.text.complete": async (input, output) => {
      Object.assign(sessionOf(input.sessionID), { reply: output.text, error: undefined })
    },

    dispose: async () => {
      stopWaiting(() => true)
      for (const session of sessions.values()) {
        const properties = { sessionID: session.id }
        if (session.wasUsed && !session.root) report(session, { type: "dispose", properties })
      }
      await reports
    },
  }
}
