// Steps on their way to the server. Each stays in the browser's storage until the server has confirmed it,
// so it outlives a closed tab or a lost connection. The server saves an id once, however often it is sent.
"use strict";

class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(16).padStart(16, "0");

class Outbox {
  static RETRY_MS = 1000;
  static TIME_LIMIT_MS = 30000;

  constructor(base, by, listener) {
    Object.assign(this, { base, by, listener, prefix: `lexgraph/${base}/${by}/`, problem: "", sending: null });
    const stored = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
    const steps = stored.map((key) => JSON.parse(localStorage[key])).sort((a, b) => a.order - b.order);
    this.waiting = steps.filter((step) => !step.refusal);
    this.refused = steps.filter((step) => step.refusal);
    this.order = steps.at(-1)?.order ?? 0;
  }

  // A Refusal is final. Any other error may pass.
  async ask(path, query = {}, form = null) {
    const address = `${this.base}/${path}?${new URLSearchParams([["by", this.by], ...new URLSearchParams(query)])}`;
    const options = form ? { method: "POST", body: new URLSearchParams(form) } : {};
    const response = await fetch(address, { ...options, signal: AbortSignal.timeout(Outbox.TIME_LIMIT_MS) }).catch(() => null);
    const answer = await response?.json().catch(() => null);
    if (!answer) throw new Error("the server does not answer");
    if (response.ok) return answer;
    throw response.status < 500 ? new Refusal(answer.error, response.status) : new Error(answer.error);
  }

  add(at, reading, seen) {
    this.order = Math.max(Date.now(), this.order + 1);
    const step = { id: newId(), order: this.order, at, reading, seen };
    this.undoId = null;
    this.waiting.push(step);
    this.store(step);
    this.flush();
    return step;
  }

  // If its answer is lost, the next try is the same undoing, and not one more.
  async undo() {
    const answer = await this.ask("undo", {}, { id: (this.undoId ??= newId()) });
    this.undoId = null;
    return answer;
  }

  store(step) {
    localStorage.setItem(this.prefix + step.id, JSON.stringify(step));
  }

  forget(step) {
    localStorage.removeItem(this.prefix + step.id);
    for (const list of [this.waiting, this.refused]) if (list.includes(step)) list.splice(list.indexOf(step), 1);
  }

  // Resolves to whether nothing waits any more. What does is tried again.
  flush() {
    clearTimeout(this.retry);
    this.sending ??= this.send().finally(() => (this.sending = null));
    return this.sending.then(() => (this.waiting.length && !this.problem ? this.flush() : !this.waiting.length));
  }

  async send() {
    while (this.waiting.length) {
      const step = this.waiting[0];
      const later = () => this.waiting.filter((each) => each.at === step.at && each.seen === step.seen && each !== step);
      this.listener.changed();
      try {
        const answer = await this.ask("step", {}, { ...step, reading: JSON.stringify(step.reading) });
        // They were taken on top of this one.
        for (const each of later()) this.store(Object.assign(each, { seen: answer.seen }));
        this.forget(step);
        this.listener.saved(step, answer);
      } catch (error) {
        if (!(error instanceof Refusal)) {
          this.problem = error.message;
          this.retry = setTimeout(() => this.flush(), Outbox.RETRY_MS);
          return this.listener.changed();
        }
        await this.setAside(step, later(), error);
      }
      this.problem = "";
    }
    this.listener.changed();
  }

  // A step holds the whole reading, so the last has all the work of those before it.
  async setAside(step, later, error) {
    const last = later.at(-1) ?? step;
    if (error.status === 409) {
      for (const each of [step, ...later]) this.forget(each);
      this.refused.push(Object.assign(last, { refusal: error.message }));
      this.store(last);
    } else {
      this.forget(step);
    }
    this.listener.refused(step, error);
  }
}
