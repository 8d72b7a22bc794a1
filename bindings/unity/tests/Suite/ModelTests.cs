using System;
using System.Collections.Generic;
using System.Linq;
using Meshblade;
using Meshblade.Core;
using UnityEngine;
using static Program;
using static UnityTests;

/// <summary>Whole models, carving, shattering and saving, in the components.</summary>
internal static class ModelTests
{
    private static GameObject[] Pieces => UnityEngine.Object.FindObjectsByType<Sliceable>(default).Where(sliceable => sliceable.IsPiece).Select(piece => piece.gameObject).ToArray();

    private static GameObject[] Held => Pieces.Where(piece => piece.transform.GetComponentInParent<Rigidbody>() == null).ToArray();

    internal static GameObject Below(GameObject parent, GameObject child)
    {
        child.transform.SetParent(parent.transform, true);
        return child;
    }

    private static Material MaterialOf(GameObject part) => part.GetComponent<Renderer>().sharedMaterial;

    /// <summary>An empty root, over a rigid torso, a skinned leg from y = -2.4 to -0.4, and a boot on the leg's bone.</summary>
    private static (GameObject Root, Transform Hip, GameObject Leg, GameObject Boot) Character()
    {
        var root = new GameObject("character");
        var (hip, leg, mesh) = (Below(root, new GameObject("hip")), Below(root, new GameObject("leg")).AddComponent<SkinnedMeshRenderer>(), Mesh.Box(2));
        mesh.vertices = Array.ConvertAll(mesh.vertices, vertex => new Vector3(vertex.x / 4, 2 * vertex.y - 1.4f, vertex.z / 4));
        (mesh.boneWeights, mesh.bindposes) = (Enumerable.Repeat(new BoneWeight { weight0 = 1 }, mesh.vertexCount).ToArray(), new[] { Matrix4x4.identity });
        mesh.AddBlendShapeFrame("swell", 100, Array.ConvertAll(mesh.vertices, vertex => Right * vertex.x), null, null);
        (leg.sharedMesh, leg.bones, leg.sharedMaterials) = (mesh, new[] { hip.transform }, new[] { new Material(null) });
        Below(root, Cube("torso", 0, 0, 0));
        var boot = Below(hip, Cube("boot", 0, -2.4f, 0));
        boot.transform.localScale = Vector3.one * 0.5f;
        root.AddComponent<Animator>();
        root.AddComponent<Sliceable>();
        return (root, hip.transform, leg.gameObject, boot);
    }

    public static void ALimbComesOffWithItsBootAndTheBodyWalksOn()
    {
        var (root, hip, leg, boot) = Character();
        AddCamera().AddComponent<Picker>();
        (root.transform.position, hip.localRotation) = (Right * 5, Quaternion.AngleAxis(90, Vector3.forward));
        Settle();
        Check(At(7.4f, 0.2f).gameObject == boot && At(6.5f, 0).gameObject == leg);
        var pieces = root.Slice(new Plane(Right, Right * 6.5f));
        Check(pieces.Length == 2 && pieces[0] == root && pieces[1].GetComponent<Renderer>().Materials.Distinct().Count() == 2 && pieces[1].GetComponent<Renderer>().Materials.Contains(MaterialOf(boot)));
        Near(pieces[1].GetComponent<Renderer>().bounds.min.x, 6.5);
        Near(pieces[1].GetComponent<Renderer>().bounds.size.x, 1.15);
        (root.transform.position, hip.localRotation) = (default, Quaternion.identity);
        leg.GetComponent<SkinnedMeshRenderer>().BlendWeight = 100;
        Settle();
        var body = (SkinnedMeshRenderer)At(0, 0);
        Near(body.bounds.min.y, -1.5);
        Check(At(0.2f, -1.4f) == body && body.BlendWeight == 100 && At(0, -1.6f) == null && At(7.4f, 0.2f).gameObject == pieces[1]);
        Check(!boot.GetComponent<Renderer>().enabled && root.GetComponent<Animator>().cullingMode == AnimatorCullingMode.AlwaysAnimate);
        Check(root.Slice(new Plane(Vector3.up, -Vector3.up)).Length == 2 && Engine.Log.Count == 0);
        Near(body.bounds.min.y, -1);
    }

    public static void APropIsReplacedWholeWithItsInsidesAndWhatItCarries()
    {
        var (root, marrow, flesh) = (new GameObject("ham"), new Material(null), new Material(null));
        var (meat, bone, hidden, lamp) = (Below(root, Cube("meat", 0, 0, 0)), Below(root, Cube("bone", 0, 0, 0)), Below(root, Cube("hidden", 0, 3, 0)), Below(root, new GameObject("lamp")));
        (bone.transform.localScale, lamp.transform.position, hidden.GetComponent<Renderer>().enabled) = (new Vector3(2, 0.2f, 0.2f), Right, false);
        lamp.AddComponent<Camera>();
        root.AddComponent<Rigidbody>().mass = 6;
        root.AddComponent<Sliceable>().insides = new[] { new Inside { surface = MaterialOf(bone), material = marrow } };
        var pieces = root.Slice(new Plane(Right, default), flesh);
        Check(pieces.Length == 2 && pieces.All(piece => piece.GetComponent<Renderer>().Materials.SequenceEqual(new[] { MaterialOf(meat), MaterialOf(bone), flesh, marrow })));
        Near(pieces[0].GetComponent<Rigidbody>().mass, 3);
        Settle();
        Check(root == null && lamp.transform.parent == pieces[0].transform && At(0, 3) == null);
        var (tip, rest) = (pieces[0].Slice(new Plane(Right, Right * 0.75f))[0], pieces[1].Slice(new Plane(Vector3.up, default))[0]);
        Check(tip.GetComponent<Renderer>().Materials.Last() == marrow && tip.GetComponent<Renderer>().Materials.Length == 2 && rest.GetComponent<Renderer>().Materials.Contains(flesh));
    }

    public static void AModelFollowsPartsThatMoveComeAndGo()
    {
        var root = new GameObject("chest");
        var (box, lid) = (Below(root, Cube("box", 0, 0, 0)), Below(root, Cube("lid", 0, 1, 0)));
        root.AddComponent<Sliceable>();
        foreach (var x in new[] { 0, 0.6f, 0.8f })
        {
            lid.transform.position = new Vector3(x, 0.9f, 0);
            Settle();
            Check(At(x + 0.4f, 1).gameObject == lid && At(x - 0.6f, 1) == null);
        }
        var key = Below(root, Cube("key", -0.9f, 0, 0));
        UnityEngine.Object.Destroy(box);
        Settle();
        Check(At(0, 0) == null && At(-1, 0).gameObject == key);
        var pieces = root.Slice(new Plane(Right, Right));
        Check(!pieces.Contains(root));
        Near(pieces.Sum(piece => Drawn(piece).Mass.Volume), 2);
    }

    public static void BulletsLeaveAStandingWallWithOpenHoles()
    {
        var bullet = Tool.Cuboid(new System.Numerics.Vector3(0.2f, 0.2f, 4));
        Cube("wall", 0, 0, 0).AddComponent<Sliceable>();
        foreach (var x in new[] { -0.25f, 0.25f }) MeshbladeScene.Instance.CarveLater(bullet.At((Right * x).ToCore()));
        Settle();
        var wall = Held.Single();
        Near(Drawn(wall).Mass.Volume, 0.92);
        Check(At(0.25f, 0) == null && !wall.GetComponent<MeshCollider>().convex && Pieces.Length == 1);
        Check(wall.Slice(new Plane(Right, default)).All(half => half.GetComponent<MeshCollider>().convex) && Held.Length == 0);
    }

    public static void CompoundCollidersLeaveANotchOpen()
    {
        var cube = Cube("cube", 0, 0, 0).AddComponent<Sliceable>();
        cube.colliders = 4;
        var notched = cube.Slice(Tool.Cuboid(new System.Numerics.Vector3(0.6f, 1, 2)).At(Vector3.up.ToCore() * 0.3f)).OrderBy(piece => Drawn(piece).Mass.Volume).Last();
        var hulls = notched.transform.GetComponents<MeshCollider>().Where(hull => hull.enabled && hull.convex).Select(hull => hull.sharedMesh).ToArray();
        var volume = hulls.Sum(hull => NativeMesh.Build(hull.vertexCount, new[] { VertexStream.Of(Channel.Position, hull.vertices) }, hull.GetTriangles(0)).Ref.Mass(System.Numerics.Matrix4x4.Identity).Volume);
        Check(hulls.Length is > 1 and <= 4 && volume is > 0.57 and < 0.75, volume);
        notched.GetComponent<Sliceable>().Despawn();
        Check(Cube("next", 0, 5, 0).Slice(new Plane(Right, default)) is var halves && halves.Contains(notched) && halves.All(half => half.transform.GetComponents<MeshCollider>().Count(hull => hull.enabled) == 1));
    }

    private static Sliceable Pillar()
    {
        var pillar = Cube("pillar", 3, 2, 0);
        pillar.transform.localScale = new Vector3(1, 4, 1);
        return pillar.AddComponent<Sliceable>();
    }

    /// <summary>Four unit cubes, of which the lowest is the anchor.</summary>
    private static void RaisePillar(Sliceable pillar = null)
    {
        (pillar ?? Pillar()).ShatterLater(Shape.Seeds(Enumerable.Range(0, 4).Select(k => new System.Numerics.Vector3(3, k + 0.5f, 0)).ToArray()), shard => shard.min.y < 0.01f);
        Settle();
    }

    public static void ShardsStandOutsideTheBudgetUntilTheyComeLoose()
    {
        MeshbladeScene.Instance.maxPieces = 3;
        RaisePillar();
        Check(Held.Length == 4 && MeshbladeScene.Instance.Damage(new Vector3(3, 3, 0), 0.2f, 0.6f).Length == 0);
        Check(MeshbladeScene.Instance.Damage(new Vector3(3, 3, 0), 0.2f, 0.6f).Single().gameObject == At(3, 3.5f).gameObject && Held.Length == 3);
        Check(At(3, 1.5f).gameObject.Slice(new Plane(Right, Right * 3.4f)).Length == 2 && Held.Length == 3);
        Settle();
        UnityEngine.Object.Destroy(At(3, 0.5f).gameObject);
        Settle();
        Check(Held.Length == 0 && Engine.Log.Count == 0);
    }

    public static void StandingShardsHaveNoBodiesEvenFromAPoolOfFallenPieces()
    {
        foreach (var half in Cube("cube", 0, 9, 0).Slice(new Plane(Right, default))) half.GetComponent<Sliceable>().Despawn();
        var pillar = Pillar();
        var body = pillar.gameObject.AddComponent<Rigidbody>();
        (body.mass, body.isKinematic) = (8, true);
        RaisePillar(pillar);
        Check(Held.Length == 4 && UnityEngine.Object.FindObjectsByType<Rigidbody>(default).Length == 0);
        MeshbladeScene.Instance.CarveLater(Tool.Cuboid(new System.Numerics.Vector3(0.5f, 0.5f, 2)).At(new System.Numerics.Vector3(3, 3.5f, 0)));
        Settle();
        var top = MeshbladeScene.Instance.Damage(new Vector3(3, 3, 0), 0.2f, 2).Single();
        Settle();
        Check(!top.isKinematic && top.GetComponent<MeshCollider>().convex && Held.Length == 3 && Engine.Log.Count == 0);
        Near(top.mass, 1.5);
    }

    public static void ShardsThatAreStillBondedFallAsOneBody()
    {
        RaisePillar();
        var group = MeshbladeScene.Instance.Damage(new Vector3(3, 1, 0), 0.2f, 2).Single();
        Check(group.transform.childCount == 3 && UnityEngine.Object.FindObjectsByType<Rigidbody>(default).Single() == group);
        Near(group.transform.position.y, 2.5);
        Near(group.mass / 1000, 3);
        (group.transform.position, group.Motion) = (new Vector3(-3, 2.5f, 0), Right);
        Settle();
        At(-3, 3.5f).GetComponent<Sliceable>().Despawn();
        Settle();
        Near(group.mass / 1000, 2);
        MeshbladeScene.Instance.SliceLater(new Plane(Right, Right * -3).ToShape());
        Settle();
        Settle();
        var halves = Pieces.Except(Held).Select(half => half.GetComponent<Rigidbody>()).ToArray();
        Check(group == null && halves.Length == 4 && halves.All(half => Math.Abs(half.mass - 500) < 0.1 && half.Motion.x > 0.4f), string.Join(" ", halves.Select(half => half.mass)));
    }

    public static void AToolThatSwallowsAShardLetsFallWhatItLeavesOfThoseAbove()
    {
        RaisePillar();
        MeshbladeScene.Instance.CarveLater(Tool.Cuboid(new System.Numerics.Vector3(2)).At(new System.Numerics.Vector3(3, 1.5f, 0)));
        Settle();
        Check(Held.Length == 1 && Pieces.Length == 3 && Engine.Log.Count == 0);
        Near(At(3, 2.75f).GetComponentInParent<Rigidbody>().mass / 1000, 1.5);
    }

    /// <summary>Whatever is done to a wall, a body moves each shard that is loose, and no mass is made.</summary>
    public static void AWallTakesAnyBlowsInAnyOrder()
    {
        var (random, scene, ball) = (new System.Random(1), MeshbladeScene.Instance, Tool.Ball(0.7f));
        float Between(float least, float most) => least + (most - least) * (float)random.NextDouble();
        scene.maxPieces = 12;
        for (var level = 0u; level < 12; level++)
        {
            Engine.UnloadScene();
            Pillar().ShatterLater(Pattern.Even(25).Seed(level), shard => shard.min.y < 0.01f);
            Settle();
            for (var blow = 0; blow < 10 && Pieces.Length > 0; blow++)
            {
                var (point, piece) = (new Vector3(Between(2.5f, 3.5f), Between(0, 4), 0), Pieces[random.Next(Pieces.Length)].GetComponent<Sliceable>());
                switch (random.Next(6))
                {
                    case 0: scene.CarveLater(ball.At(point.ToCore())); break;
                    case 1: scene.SliceLater(new Plane(new Vector3(1, Between(-2, 2), 0), point).ToShape()); break;
                    case 2: scene.Damage(point, 1, 3); break;
                    case 3: piece.ShatterLater(Pattern.Even(4), shard => shard.min.x < 3); break;
                    case 4: piece.Despawn(); break;
                    default: UnityEngine.Object.Destroy(piece.gameObject); break;
                }
                Settle();
                Settle();
                var bodies = UnityEngine.Object.FindObjectsByType<Rigidbody>(default);
                Check(bodies.All(body => !body.isKinematic && body.GetComponentInChildren<Sliceable>() != null) && Engine.Log.Count == 0, (level, blow));
                Check(bodies.Sum(body => body.mass) < 4001, (level, blow));
            }
        }
    }

    public static void ShardsFallWhenTheScriptThatFindsAnchorsThrows()
    {
        Pillar().ShatterLater(Pattern.Even(5), _ => throw new Exception("no anchors today"));
        Settle();
        Check(Pieces.Length == 5 && Held.Length == 0 && Engine.Log.Single().Contains("no anchors today"));
    }

    public static void ALevelIsRestoredWithItsWoundsPiecesAndDamage()
    {
        var (scene, character) = (MeshbladeScene.Instance, Character().Root);
        RaisePillar();
        scene.Damage(new Vector3(3, 1, 0), 0.2f, 0.6f);
        var group = scene.Damage(new Vector3(3, 2, 0), 0.2f, 2).Single();
        (group.transform.position, group.Motion, group.angularVelocity) = (new Vector3(6, 3, 0), Right, Vector3.forward);
        var limb = character.Slice(new Plane(Vector3.up, Vector3.up * -1.5f))[1];
        (limb.transform.position, limb.GetComponent<Rigidbody>().Motion) = (Right * -4, Right);
        foreach (var crumb in Cube("eaten", 8, 0, 0).Slice(new Plane(Right, Right * 8))) crumb.GetComponent<Sliceable>().Despawn();
        var (mass, bytes) = (limb.GetComponent<Rigidbody>().mass, scene.Save());
        for (var round = 0; round < 3; round++)
        {
            // The first format's bytes for this level, which every release has to open.
            if (round == 2) bytes = System.IO.File.ReadAllBytes("bindings/unity/tests/Suite/level-1.bin");
            Engine.UnloadScene();
            Settle();
            var (hip, eaten) = (Character().Hip, Cube("eaten", 8, 0, 0).AddComponent<Sliceable>());
            Refuses<InvalidOperationException>(() => scene.Restore(bytes), "\"pillar\"");
            Refuses<ArgumentException>(() => scene.Restore(new Saved().Save()), "MeshbladeScene.Save");
            Pillar();
            scene.Restore(bytes);
            hip.localRotation = Quaternion.AngleAxis(90, Vector3.forward);
            Settle();
            Check(eaten == null && At(1.4f, 0) is SkinnedMeshRenderer && At(1.6f, 0) == null && Held.Length == 2 && Pieces.Length == 5);
            group = At(6, 3.5f).GetComponentInParent<Rigidbody>();
            Check(group.transform.childCount == 2 && Math.Abs(group.mass - 2000) < 0.1 && (group.Motion - Right).sqrMagnitude < 1e-6 && group.angularVelocity.z == 1);
            Check(At(-4, 0).GetComponent<Rigidbody>() is var body && Math.Abs(body.mass - mass) < 1e-3 && body.Motion.x == 1);
            bytes = scene.Save();
            Check(scene.Damage(new Vector3(3, 1, 0), 0.2f, 0.6f).Length == 1);
        }
    }

    private static void Refuses<T>(Action action, string cause) where T : Exception
    {
        try { action(); }
        catch (T error) when (error.Message.Contains(cause)) { return; }
        Check(false, cause);
    }

    public static void SearchesAndDecalsFindAModelsParts()
    {
        var boot = Character().Boot;
        Settle();
        Check(Picker.Search().Nearest((Vector3.up * -4).ToCore(), out var found) && Picker.Resolve(found).renderer.gameObject == boot && Picker.Search().IsInside(default));
        var decal = Picker.Decal(Picker.Resolve(found), new DecalBox { Center = found.Point, Direction = Vector3.up.ToCore(), Up = Right.ToCore(), Size = new System.Numerics.Vector3(0.1f) });
        Check(decal.vertexCount >= 4 && decal.vertices.All(vertex => Math.Abs(vertex.y + 0.5f) < 1e-4));
    }

    public static void ACurvedSwipeCutsAlongItsPath()
    {
        Cube("cube", 0, 0, 0).AddComponent<Sliceable>();
        var view = AddCamera();
        view.SetActive(false);
        view.AddComponent<SwipeSlicer>().curved = true;
        view.SetActive(true);
        for (var step = -10; step <= 10; step++)
        {
            (Hand.Position, Hand.IsDown) = (new Vector2(400 + 10 * step, 270 + 8 * Math.Abs(step)), true);
            Engine.Frame();
        }
        Hand.IsDown = false;
        Settle();
        Check(Pieces.Length == 2 && At(0, 0) != At(0.45f, 0) && At(0.45f, 0) == At(-0.45f, 0));
    }

    public static void TheSampleHasASwordAGunAndAHammer()
    {
        var playground = new GameObject("Playground").AddComponent<Meshblade.Samples.Playground>();
        var cuts = new List<(string Name, int Pieces)>();
        MeshbladeScene.Instance.onSliced.AddListener(result => cuts.Add((result.Original.name, result.Pieces.Count)));
        Settle();
        Drag(220, 400, 220, 330);
        playground.weapon = Meshblade.Samples.Playground.Weapon.Gun;
        Drag(590, 370, 590, 370);
        Check(cuts.SequenceEqual(new[] { ("Character", 2), ("Wall", 1) }), string.Join(" ", cuts));
        playground.weapon = Meshblade.Samples.Playground.Weapon.Hammer;
        Drag(540, 350, 540, 350);
        var standing = Held.Length;
        Drag(540, 350, 540, 350);
        Check(standing > 40 && Held.Length < standing && Held.Length > 0 && Engine.Log.Count == 0, (standing, Held.Length));
    }
}
