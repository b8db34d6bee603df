import { groupedBy } from "../grouping";
import { type Dependent, type Entity, type FootprintFile, type FootprintReply, labelOf } from "../protocol";
import { Icon, Message, Paged, Section, StatusBadge } from "../ui/controls";
import { EntityRow, Location, PlaceLink } from "../ui/place-link";
import { Answered } from "../ui/readiness";
import { useOpenNote } from "../ui/use-open-note";
import { useQuery } from "../ui/use-query";
import { counted, titleOf } from "../wording";

const FIRST_ROWS = 10;
const FIRST_DEPENDENTS = 3;

/** The open task's files, what depends on them, and who else is there. */
export function TaskTab() {
  const note = useOpenNote();
  const answer = useQuery("footprint", note && { id: note.path }, ["graph", "findings", "tiers"]);
  return (
    <div class="crosswire-scroll">
      {note ? (
        <Answered answer={answer}>
          {(reply) => (reply.work.length > 0 ? <Footprint {...reply} name={note.name} /> : <NoTask />)}
        </Answered>
      ) : (
        <NoTask />
      )}
    </div>
  );
}

function NoTask() {
  return (
    <Message icon="file-code" title="No task is open">
      <p>Open a task to see its files, the code that depends on them, and who else is working there.</p>
    </Message>
  );
}

const pathOf = (file: Entity) => file.path ?? labelOf(file.id);

function Footprint({ work, files, omitted, repository, complete, name }: FootprintReply & { name: string }) {
  const meetings = files.flatMap(({ file, others, dependents }) => [
    ...others.map((task) => ({ task, theirs: file.id, how: `also changes ${pathOf(file)}` })),
    ...dependents.flatMap((dependent) =>
      dependent.tasks.map((task) => ({
        task,
        theirs: dependent.file.id,
        how: `changes ${pathOf(dependent.file)}, which uses ${pathOf(file)}`,
      })),
    ),
  ]);
  const neighbours = [...groupedBy(meetings, ({ task }) => [task.id]).values()];
  const sharedFirst = [...files].sort((a, b) => b.others.length - a.others.length);
  const whole = work.length === 1 ? work[0] : work.find(({ type }) => type === "plan");
  return (
    <>
      <div class="crosswire-row-head crosswire-caption">
        <span class="crosswire-title">{whole ? titleOf(whole) : name}</span>
        <StatusBadge status={whole?.status ?? null} />
      </div>
      <Section title="Who else is there" count={neighbours.length}>
        <Paged items={neighbours} first={FIRST_ROWS}>
          {(ways) => {
            const [first, more] = [ways[0], new Set(ways.map(({ theirs }) => theirs)).size - 1];
            return (
              first && (
                <EntityRow
                  key={first.task.id}
                  entity={first.task}
                  details={more > 0 ? [first.how, counted(more, "more file")] : [first.how]}
                />
              )
            );
          }}
        </Paged>
      </Section>
      <Section title="Files" count={files.length + omitted}>
        <Paged items={sharedFirst} first={FIRST_ROWS}>
          {(file) => <FileRow key={file.file.id} {...file} inRepository={repository !== null} />}
        </Paged>
        {omitted > 0 && <p class="crosswire-caption">And {counted(omitted, "more file")}.</p>}
      </Section>
      <p class="crosswire-caption">
        {files.length === 0 && "It names no files. "}
        {files.length > 0 && neighbours.length === 0 && "No other unfinished task is on these files. "}
        {repository === null
          ? "No code repository is known, so what depends on its files cannot be shown."
          : !complete && "The code is still being read, so more may depend on them."}
      </p>
    </>
  );
}

function FileRow({
  file,
  location,
  others,
  dependents,
  dependent_count,
  inRepository,
}: FootprintFile & { inRepository: boolean }) {
  const place = { path: pathOf(file), origin: "repository" as const };
  const usage = dependent_count > 0 && `Used by ${counted(dependent_count, "file")}`;
  return (
    <li class="crosswire-footprint-file">
      <PlaceLink place={location === null ? null : place}>
        <div class="crosswire-row-head">
          <code class="crosswire-title">{place.path.split(/(?<=\/)/).flatMap((step) => [step, <wbr />])}</code>
          {inRepository && <span class="crosswire-score">{location === null ? "Not there yet" : usage}</span>}
        </div>
        <Occupants tasks={others} />
      </PlaceLink>
      <Paged items={dependents} first={FIRST_DEPENDENTS}>
        {(dependent) => <DependentRow key={dependent.file.id} {...dependent} />}
      </Paged>
    </li>
  );
}

function DependentRow({ file, line, tasks }: Dependent) {
  const place = { path: pathOf(file), line, origin: "repository" as const };
  return (
    <li>
      <PlaceLink place={place}>
        <Location place={place} />
        <Occupants tasks={tasks} />
      </PlaceLink>
    </li>
  );
}

function Occupants({ tasks }: { tasks: Entity[] }) {
  if (tasks.length === 0) return null;
  return (
    <div class="crosswire-location crosswire-occupants">
      <Icon name="users" />
      <span class="crosswire-file">{tasks.map(titleOf).join(", ")}</span>
    </div>
  );
}
