import { createClient } from "redis";

const TAKE_IF_ANY = "return tonumber(redis.call('GET', KEYS[1]) or 0) > 0 and redis.call('DECR', KEYS[1]) + 1";
const ADD_BELOW = "return redis.call('LLEN', KEYS[1]) < tonumber(ARGV[2]) and redis.call('RPUSH', KEYS[1], ARGV[1])";

export async function connect(url, items) {
  const redis = await createClient({ url }).connect();
  for (const [item, count] of Object.entries(items)) await redis.setNX(`stock:${item}`, String(count));
  const left = async (item) => Number(await redis.get(`stock:${item}`));
  return {
    left,
    stock: () => Promise.all(Object.keys(items).map(async (item) => ({ item, count: await left(item) }))),
    take: (item) => redis.decr(`stock:${item}`),
    takeIfAny: (item) => redis.eval(TAKE_IF_ANY, { keys: [`stock:${item}`] }),
    coupons: () => redis.lRange("coupons", 0, -1),
    addCoupon: (code) => redis.rPush("coupons", code),
    addCouponBelow: (code, most) => redis.eval(ADD_BELOW, { keys: ["coupons"], arguments: [code, String(most)] }),
  };
}
