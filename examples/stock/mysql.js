import { createPool } from "mysql2/promise";

export async function connect(url, items) {
  const pool = createPool(url);
  const run = async (sql, ...values) => (await pool.execute(sql, values))[0];
  await run("CREATE TABLE IF NOT EXISTS stock (item VARCHAR(200) PRIMARY KEY, count INT)");
  await run("CREATE TABLE IF NOT EXISTS coupons (id INT AUTO_INCREMENT PRIMARY KEY, code LONGTEXT)");
  await run("CREATE TABLE IF NOT EXISTS locks (name VARCHAR(20) PRIMARY KEY)");
  await run("INSERT IGNORE INTO locks VALUES ('coupons')");
  for (const [item, count] of Object.entries(items)) await run("INSERT IGNORE INTO stock VALUES (?, ?)", item, count);

  async function addCouponBelow(code, most) {
    const own = await pool.getConnection();
    try {
      await own.beginTransaction();
      await own.execute("SELECT * FROM locks WHERE name = 'coupons' FOR UPDATE");
      const [issued] = await own.execute("SELECT id FROM coupons");
      if (issued.length < most) await own.execute("INSERT INTO coupons (code) VALUES (?)", [code]);
      return issued.length < most;
    } finally {
      await own.commit();
      own.release();
    }
  }

  return {
    left: async (item) => (await run("SELECT count FROM stock WHERE item = ?", item))[0]?.count ?? 0,
    stock: () => run("SELECT item, count FROM stock ORDER BY item"),
    take: (item) => run("UPDATE stock SET count = count - 1 WHERE item = ?", item),
    takeIfAny: async (item) => (await run("UPDATE stock SET count = count - 1 WHERE item = ? AND count > 0", item)).affectedRows,
    coupons: async () => (await run("SELECT code FROM coupons ORDER BY id")).map((row) => row.code),
    addCoupon: (code) => run("INSERT INTO coupons (code) VALUES (?)", code),
    addCouponBelow,
  };
}
