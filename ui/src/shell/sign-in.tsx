import { useSession } from "../state/context";

/** `again` is for one who has no access at all. Loading the page anew asks for either password, and keeps the view. */
export function SignIn({ again }: { again?: boolean }) {
  const { signIn } = useSession().transport;
  if ("hint" in signIn) return <span class="muted small">{signIn.hint}</span>;
  if (again) {
    return (
      <button type="button" class="button primary" onClick={() => location.reload()}>
        Sign in
      </button>
    );
  }
  // A redirect that names no fragment keeps this one.
  return (
    <a class="button" href={signIn.href + location.hash}>
      Sign in
    </a>
  );
}
