import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { placeOf, TYPE_TITLES } from "../../nodes/database/server-forms";
import { Button } from "../../ui/button";
import { useSession } from "../account/session";
import { DatabaseDialog, type DatabaseInfo } from "./database-dialog";
import { useConnectionTest } from "./database-test";
import { Card, CredentialRow, EmptyRow } from "./parts";

function DatabaseRow({ database, onEdit }: { database: DatabaseInfo; onEdit(): void }): ReactNode {
  const { name, type, shown } = database;
  const test = useConnectionTest(name);
  return (
    <CredentialRow kind="database" name={name} detail={TYPE_TITLES[type]} reach={placeOf(shown)} below={test.result}>
      {test.button}
      <Button small aria-label={`Edit ${name}`} onClick={onEdit}>
        Edit
      </Button>
    </CredentialRow>
  );
}

export function Databases(): ReactNode {
  const { databases, inCluster } = useSession();
  const [editing, setEditing] = useState<{ existing?: DatabaseInfo }>();
  const add = (
    <Button icon={Plus} onClick={() => setEditing({})}>
      Add database
    </Button>
  );
  return (
    <Card title="Databases" lead="PostgreSQL, MySQL, Redis and MongoDB servers, for any database node." action={add}>
      {databases.length === 0 && (
        <EmptyRow>
          {inCluster
            ? "No databases yet. Add one for your flows to query."
            : "No databases yet. The built-in one needs no set-up; add a server of your own here."}
        </EmptyRow>
      )}
      {databases.map((database) => (
        <DatabaseRow
          // A test says nothing of a connection that was changed since.
          key={`${database.name} ${database.updatedAt}`}
          database={database}
          onEdit={() => setEditing({ existing: database })}
        />
      ))}
      {editing && <DatabaseDialog {...editing} onClose={() => setEditing(undefined)} />}
    </Card>
  );
}
