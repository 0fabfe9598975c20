// Events for Python. One batch is in flight at a time, and an event is resent until it is acknowledged.

const RESEND_AFTER = 2000;
const channels = new Map();

class Channel {
  client = Math.random().toString(36).slice(2);
  pending = [];
  #lastId = 0;
  #sentId = 0;
  #attempts = 0;
  #timer;
  #component;

  receive(component) {
    this.#component = component;
    const { client, id } = component.data.ack;
    const done = client === this.client ? id : 0;
    this.pending = this.pending.filter((event) => event.id > done);
    if (!this.#isWaiting()) this.#flush();
  }

  // A newer event with the same `topic` replaces one that has not left yet, so a drag never builds a queue.
  send(event, topic) {
    if (topic) this.pending = this.pending.filter((old) => old.id <= this.#sentId || old.topic !== topic);
    this.pending.push({ ...event, topic, id: ++this.#lastId });
    if (!this.#isWaiting()) this.#flush();
  }

  #isWaiting() {
    return this.pending.length > 0 && this.pending[0].id <= this.#sentId;
  }

  #flush(wait = RESEND_AFTER) {
    clearTimeout(this.#timer);
    this.#component.parentElement.classList.toggle("hmm-waiting", this.pending.length > 0);
    if (!this.pending.length) return;
    if (!this.#component.parentElement.isConnected) {
      this.#sentId = 0;
      return;
    }
    this.#sentId = this.#lastId;
    this.#component.setStateValue("events", { client: this.client, list: this.pending, attempt: ++this.#attempts });
    this.#timer = setTimeout(() => this.#flush(Math.min(2 * wait, 15000)), wait);
  }
}

// A channel outlives its component, so that an edit made just before a change of page still arrives.
export function channelFor(component) {
  const { key } = component.data;
  if (!channels.has(key)) channels.set(key, new Channel());
  channels.get(key).receive(component);
  return channels.get(key);
}
