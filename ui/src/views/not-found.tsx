import { href } from "../logic/route";
import { Empty } from "../parts/notice";

export function NotFound({ what }: { what: string }) {
  return (
    <div class="panel">
      <h1 class="unseen">Not found</h1>
      <Empty icon="question" title={`There is no ${what}`}>
        <p>The link may be for another host, or for an earlier configuration.</p>
        <a class="button" href={href("")}>
          Go to the overview
        </a>
      </Empty>
    </div>
  );
}
