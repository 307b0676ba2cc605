import {
  MongoNetworkError,
  MongoNotConnectedError,
  MongoServerClosedError,
  MongoServerError,
  MongoServerSelectionError,
  MongoTopologyClosedError,
} from 'mongodb';

export class RedisOutage extends Error {
  override name = 'RedisOutage';
}

const CONNECTION_ERRORS = [
  RedisOutage,
  MongoNetworkError,
  MongoNotConnectedError,
  MongoServerClosedError,
  MongoServerSelectionError,
  MongoTopologyClosedError,
];

/** What a server answers while it shuts down or hands over to another. */
const PASSING_ANSWERS = /Shutdown|Interrupted|NotWritablePrimary|NotPrimary|PrimarySteppedDown/;

/** MongoDB or Redis is away, so the same call may succeed later. */
export const isDataOutage = (error: unknown): boolean =>
  CONNECTION_ERRORS.some((kind) => error instanceof kind) ||
  (error instanceof MongoServerError && PASSING_ANSWERS.test(error.codeName ?? ''));
