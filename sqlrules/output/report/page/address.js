// The reader's choices are kept in the address, after the "#", so that Back works and a link shows the same view.

const currentState = () => ({ view: "themes", ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) });
const addressOf = (state) => `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;

const withKey = (things, key) => things.find((thing) => thing.key === key);
const chosenSegment = (state) => withKey(segments, state.segment);

// Return the address of a view. The chosen segment stays, unless the state names another.
const addressInSegment = (state) => addressOf({ segment: currentState().segment, ...state });

function link(kind, state, ...children) {
  return Object.assign(element(kind, children), { href: addressInSegment(state) });
}
