// The view and its filters live in the URL.
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

export function go(address: string, replace = false): void {
  history[replace ? "replaceState" : "pushState"](null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
  if (!replace) scrollTo(0, 0);
}

export function useAddress(): URL {
  const [address, setAddress] = useState(location.href);
  useLayoutEffect(() => {
    const follow = (): void => setAddress(location.href);
    addEventListener("popstate", follow);
    return () => removeEventListener("popstate", follow);
  }, []);
  return new URL(address);
}

interface LinkProps {
  /** A path of this page. Users' text is never an address. */
  to: `/${string}`;
  class?: string;
  isCurrent?: boolean;
  children: ComponentChildren;
}

export function Link({ to, isCurrent, ...rest }: LinkProps): VNode {
  const follow = (event: MouseEvent): void => {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    go(to);
  };
  return <a href={to} onClick={follow} aria-current={isCurrent ? "page" : undefined} {...rest} />;
}

export const taskAddress = (id: string): `/${string}` => `/tasks?${new URLSearchParams({ id })}`;

export function TaskLink({ id }: { id: string }): VNode {
  return (
    <Link to={taskAddress(id)} class="mono nowrap">
      {id}
    </Link>
  );
}
